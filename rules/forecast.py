"""Compute the probability distribution of the Business die over future months.

The forecast uses `rules.month_end`. It assumes no Bennies, and no further spends, loans or losses.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from rules import month_end, odds
from rules.business import BANKRUPT, LENDERS, MAX_STEP, BusinessState
from rules.characters import Sheet
from rules.dice import Check, Die, Outcome
from rules.edges import Effect
from rules.effects import build_check

HORIZON_MONTHS = (6, 12, 24)
# Any higher raise count gives the same step.
MAX_RAISES = MAX_STEP + max(lender.boost for lender in LENDERS.values())

_CONDITION_TOTALS = [
    sum(faces) for faces in product(*(range(1, sides + 1) for sides in month_end.CONDITIONS_DICE))
]
CONDITION_PROBABILITIES = {
    conditions: count / len(_CONDITION_TOTALS)
    for conditions, count in Counter(map(month_end.get_conditions, _CONDITION_TOTALS)).items()
}

# Maps each step, including `BANKRUPT`, to its probability.
StepDistribution = dict[int, float]


@lru_cache(maxsize=8192)
def _compute_month_distribution(
    business_state: BusinessState,
    admin_die: Die,
    cargo_check: Check | None,
    effects: tuple[Effect, ...],
) -> StepDistribution:
    sheet = Sheet({"admin": admin_die}, edges=effects)
    outcomes: defaultdict[Outcome, float] = defaultdict(float)
    for conditions, weight in CONDITION_PROBABILITIES.items():
        check = build_check(sheet, month_end.build_monthly_test(business_state, sheet, conditions))
        for outcome, probability in odds.compute_distribution(check, MAX_RAISES):
            outcomes[outcome] += weight * probability
    after_test: StepDistribution = defaultdict(float)
    for outcome, probability in outcomes.items():
        after_test[month_end.settle_test(business_state, outcome).step] += probability
    if cargo_check is None:
        return after_test
    after_cargo: StepDistribution = defaultdict(float, {BANKRUPT: after_test.pop(BANKRUPT, 0.0)})
    for step, weight in after_test.items():
        for outcome, probability in odds.compute_distribution(cargo_check, MAX_RAISES):
            after_cargo[month_end.settle_cargo(business_state, step, outcome).step] += (
                weight * probability
            )
    return after_cargo


@dataclass(frozen=True)
class Forecast:
    """`months[n]` is the distribution after n month ends, so `months[0]` is the current step."""

    months: tuple[StepDistribution, ...]

    def get_survival_probability(self, month: int) -> float:
        return 1 - self.months[month].get(BANKRUPT, 0.0)

    def get_step_quantile(self, month: int, probability: float) -> int:
        """Return the lowest step whose cumulative probability at `month` reaches `probability`."""
        return odds.compute_quantile(self.months[month], probability)


@lru_cache(maxsize=512)
def compute_forecast(
    business_state: BusinessState,
    admin_die: Die,
    cargo_check: Check,
    months: int = max(HORIZON_MONTHS),
    effects: tuple[Effect, ...] = (),
) -> Forecast:
    """Forecast `months` month ends for a roller with `admin_die` and `effects`.

    `cargo_check` is used only if `business_state.cargo_hold` is set.
    """
    distributions: list[StepDistribution] = [{business_state.step: 1.0}]
    for _ in range(months):
        distribution: StepDistribution = defaultdict(
            float, {BANKRUPT: distributions[-1].get(BANKRUPT, 0.0)}
        )
        month_cargo_check = cargo_check if business_state.cargo_hold else None
        for step, weight in distributions[-1].items():
            if step != BANKRUPT:
                for next_step, probability in _compute_month_distribution(
                    replace(business_state, step=step), admin_die, month_cargo_check, effects
                ).items():
                    distribution[next_step] += weight * probability
        distributions.append(dict(distribution))
        # Loan terms depend only on the month, so all outcomes share one state.
        business_state = business_state.advance_month(business_state.step)
    return Forecast(tuple(distributions))
