from collections import Counter

import pytest

from rules import business, forecast, month_end
from rules.business import BANKRUPT, BusinessState, Switches
from rules.characters import Sheet
from rules.dice import Die
from rules.effects import build_check
from tests.rules.simulation import RandomReplay, is_within_sampling_error


@pytest.mark.parametrize(
    "switches",
    [
        Switches(**{name: value})
        for name, values in business.SWITCH_CHOICES.items()
        for value in values
    ],
    ids=repr,
)
def test_forecast_matches_month_end_simulation(switches):
    run_count, months, sheet = 2000, 4, Sheet({"admin": Die(8), "persuasion": Die(6)})
    initial_state = business.apply_loan(
        BusinessState(step=3, upgrades=1, switches=switches), "nefarious"
    )
    initial_state = business.apply_spend(initial_state, "cargo_hold")
    replay, final_step_counts = RandomReplay(sheet), Counter()
    for _ in range(run_count):
        business_state = initial_state
        for _ in range(months):
            if business_state.step != BANKRUPT:
                replay.consequences.clear()
                month_end.run_month_end(replay, business_state)
                business_state = business_state.advance_month(replay.consequences[-2].change.step)
        final_step_counts[business_state.step] += 1
    cargo_check = build_check(sheet, month_end.build_cargo_roll("admin"))
    expected = forecast.compute_forecast(initial_state, Die(8), cargo_check, months).months[months]
    assert sum(expected.values()) == pytest.approx(1)
    for step in business.STEPS.values():
        assert is_within_sampling_error(
            final_step_counts[step] / run_count, expected.get(step, 0), run_count
        ), step
