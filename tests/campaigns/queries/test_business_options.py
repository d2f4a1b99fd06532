import re

import pytest

from campaigns.actions import business
from rules.business import STEPS
from tests.campaigns.helpers import find_percentages


def test_preview_warns_of_lost_admin_bonus_and_lapsing_boost(game):
    game.set_captain(admin="d8")
    page = game.get_html(game.player, "choose", "legitimate")
    assert "d6 → d8" in page
    assert "The Admin bonus is lost" in page
    assert "A plain success then leaves d6" in page


def test_loan_preview_compares_odds_with_baseline(game):
    page = game.get_html(game.player, "choose", "nefarious")
    baseline_percent, loan_percent = find_percentages(page)[1::3]
    assert (baseline_percent, int(loan_percent) < 50) == ("66", True)
    assert "no Bennies" in page
    table = game.get_html(game.player, "choices").partition("</table>")[0]
    assert len(find_percentages(table)) == 3 * 9


@pytest.mark.parametrize(
    ("switches", "die", "boost", "drop", "expected_die"),
    [
        ({}, "d10", 2, 3, "d8"),
        ({"loan_boost": "strict"}, "d10", 2, 5, "d4"),
        ({"loan_boost": "kept"}, "d10", 2, 3, "d8"),
        ({"loan_boost": "strict"}, "d12+1", 1, 4, "d8"),
        ({"loan_boost": "strict"}, "d4", 2, 3, "d4-2"),
    ],
)
def test_loan_preview_matches_actual_boost_and_drop(game, switches, die, boost, drop, expected_die):
    game.set_campaign(**switches)
    game.set_crew(die=die)
    page = game.get_text(game.player, "choose", "nefarious")
    assert re.findall(r"(?:Up|drops) (\d) step", page) == [str(boost), str(drop)]
    assert f"steps, to {expected_die.replace('d4-2', 'last chance')}." in page
    business.take_loan(game.gm, lender="nefarious")
    boosted_step = STEPS[game.crew.die]
    game.play_month_end("1/1")
    assert (boosted_step - STEPS[die], boosted_step - STEPS[game.crew.die]) == (boost, drop)
    assert game.crew.die == expected_die


def test_preview_includes_failure_penalty_of_earlier_loan(game):
    game.set_campaign(loan_failure="whole_term")
    game.set_crew(die="d10")
    business.take_loan(game.gm, lender="nefarious")
    game.play_month_end("5/1")
    page = game.get_text(game.player, "choose", "legitimate")
    assert "drops 3 steps, to d6" in page
    assert "any failure until it is paid off" in page
    assert "drops 3 steps, to last chance" in game.get_text(game.player, "choose", "upgrade")


def test_cargo_hold_preview_shows_penalty_and_stake(game):
    game.set_captain(admin="d10")
    page = game.get_text(game.player, "choose", "cargo_hold")
    assert "Persuasion at -2" in page
    assert "A failure costs 1 step more, and double 1s cost 2. The step paid is gone" in page
    assert "d10. 58% to pass including 18% with a raise 42% to fail including 2% critically" in page
    assert "percentage points gained or lost against doing nothing" in page
    game.set_campaign(hold_stake="returned")
    assert "The step paid comes back" in game.get_text(game.player, "choose", "cargo_hold")
