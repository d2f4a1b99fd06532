"""Exact trait roll probabilities. These formulas must agree with `dice.evaluate_throw`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from rules.dice import LADDER, RAISE_MARGIN, Check, Outcome, TraitRoll, evaluate_total

OutcomeDistribution = tuple[tuple[Outcome, float], ...]


def compute_tail_probability(sides: int, total: int) -> float:
    """Return the probability that an acing die with `sides` rolls at least `total`."""
    if total <= 1:
        return 1.0
    ace_count, remainder = divmod(total - 1, sides)
    return (sides - remainder) / sides * (1 / sides) ** ace_count


@lru_cache(maxsize=4096)
def _compute_throw_distribution(
    sides: int, wild_sides: int, required_total: int, max_raises: int
) -> OutcomeDistribution:
    critical_probability = 1 / (sides * wild_sides) if wild_sides else 0.0

    def compute_probability_at_least(total: int) -> float:
        if total <= 1:
            return 1 - critical_probability
        trait_tail, wild_tail = (
            compute_tail_probability(sides, total),
            compute_tail_probability(wild_sides, total) if wild_sides else 0.0,
        )
        return trait_tail + wild_tail - trait_tail * wild_tail

    tails = [
        compute_probability_at_least(required_total + RAISE_MARGIN * raises)
        for raises in range(max_raises + 1)
    ] + [0.0]
    return (
        (evaluate_total(0, 0, double_ones=True), critical_probability),
        (evaluate_total(0, 1), 1 - critical_probability - tails[0]),
        *(
            (evaluate_total(RAISE_MARGIN * raises, 0), tails[raises] - tails[raises + 1])
            for raises in range(max_raises + 1)
        ),
    )


def compute_distribution(check: Check, max_raises: int = 1) -> OutcomeDistribution:
    """Return the probabilities of critical failure, failure, and 0 to `max_raises` raises.

    The last entry includes all higher raise counts. Free rerolls are used only on ordinary
    failures.
    """
    single_throw = _compute_throw_distribution(
        check.die.sides, check.wild, check.target - check.bonus, max_raises
    )
    if not check.free_rerolls:
        return single_throw
    critical, (failure_outcome, failure_probability), *successes = single_throw
    # The expected count of throws, including free rerolls.
    expected_throw_count = sum(
        failure_probability**reroll_count for reroll_count in range(len(check.free_rerolls) + 1)
    )
    return (
        (critical[0], critical[1] * expected_throw_count),
        (failure_outcome, failure_probability ** (len(check.free_rerolls) + 1)),
        *((outcome, probability * expected_throw_count) for outcome, probability in successes),
    )


def build_reroll_check(check: Check, *, free: bool = False) -> Check:
    """Return the check for a single reroll of `check`, with Benny bonuses unless `free`."""
    benny_modifiers = () if free else check.on_a_benny
    return replace(check, modifiers=check.modifiers + benny_modifiers, free_rerolls=())


@dataclass(frozen=True)
class RollOdds:
    """The probabilities of four mutually exclusive outcomes, which sum to 1."""

    critical: float
    failure: float
    success: float
    raise_probability: float

    @property
    def pass_probability(self) -> float:
        return self.success + self.raise_probability

    @property
    def fail_probability(self) -> float:
        return self.failure + self.critical

    @property
    def expected_failure_count(self) -> float:
        """The mean number of failures before the first success."""
        return (1 - self.pass_probability) / self.pass_probability


def compute_roll_odds(check: Check) -> RollOdds:
    return RollOdds(*(probability for _, probability in compute_distribution(check)))


def compute_pass_chance_with_benny(check: Check) -> float:
    """Return the probability of success if one Benny is spent on an ordinary failure."""
    odds = compute_roll_odds(check)
    return (
        odds.pass_probability
        + odds.failure * compute_roll_odds(build_reroll_check(check)).pass_probability
    )


def compute_improvement_chance(
    roll: TraitRoll, describe_outcome: Callable[[Outcome], str] | None = None, *, free: bool = False
) -> float:
    """Return the probability that a reroll is better and changes `describe_outcome`'s result."""
    current, describe_outcome = roll.outcome, describe_outcome or str
    return sum(
        probability
        for outcome, probability in compute_distribution(
            build_reroll_check(roll.check, free=free), current.raises + len(LADDER)
        )
        if (outcome.success, outcome.raises) > (current.success, current.raises)
        and describe_outcome(outcome) != describe_outcome(current)
    )


def compute_quantile(distribution: Mapping[int, float], probability: float) -> int:
    """Return the lowest value whose cumulative probability is at least `probability`."""
    values = sorted(distribution)
    cumulative = accumulate(distribution[value] for value in values)
    return next(
        (value for value, total in zip(values, cumulative, strict=True) if total >= probability),
        values[-1],
    )


def rank_check(check: Check) -> tuple[float, float]:
    """Return a sort key: the probability of success, then the probability of a raise."""
    odds = compute_roll_odds(check)
    return round(odds.pass_probability, 9), odds.raise_probability
