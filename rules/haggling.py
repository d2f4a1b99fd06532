"""Haggling over a price or a commission, and selling a speculative lot."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.dice import WILD_SIDES, Check, Die, Outcome
from rules.effects import TraitRollRequest
from rules.jobs import DayLost, build_networking_prompt
from rules.procedure import DicePrompt, NpcRollPrompt, Replay, TraitRollPrompt

# These three tuples are indexed by `Outcome.grade`. Prices and commissions are percentages.
OUTCOME_GRADES = ("Critical failure", "Failure", "Success", "Raise or more")
PRICE_CHANGES = (-20, 0, 20, 40)
COMMISSIONS = (11, 10, 9, 8)
PROFIT_DIE = 6
SALE_ROLL = TraitRollRequest("persuasion")
DEFAULT_BUYER_DIE = Die(6)


def _build_persuasion_prompt(
    key: str, label: str, describe_outcome: Callable[[Outcome], str]
) -> TraitRollPrompt:
    return TraitRollPrompt(key, label, lambda sheet: [SALE_ROLL], describe_outcome)


@dataclass(frozen=True)
class PriceAgreed:
    change: int

    def __str__(self) -> str:
        return f"The price changes by {self.change:+d}%" if self.change else "The price stands"


@dataclass(frozen=True)
class CommissionAgreed:
    rate: int

    def __str__(self) -> str:
        return f"The middleman takes {self.rate}%"


def _run_haggle(replay: Replay, label: str, build_agreement: Callable[[int], object]) -> None:
    outcome = replay.request_outcome(
        _build_persuasion_prompt(
            "haggle", label, lambda outcome: str(build_agreement(outcome.grade))
        )
    )
    replay.emit_consequence(build_agreement(outcome.grade))


def haggle_price(replay: Replay, title: str) -> None:
    _run_haggle(replay, f"Haggling over {title}", lambda grade: PriceAgreed(PRICE_CHANGES[grade]))


def haggle_commission(replay: Replay, initial_rate: int) -> None:
    """Haggle from `initial_rate`, shifting it by the difference from `COMMISSIONS[1]`."""

    def build_agreement(grade: int) -> CommissionAgreed:
        return CommissionAgreed(max(0, initial_rate + COMMISSIONS[grade] - COMMISSIONS[1]))

    _run_haggle(replay, "Haggling over the commission", build_agreement)


@dataclass(frozen=True)
class BuyerFound:
    pass


def find_buyer(replay: Replay, region: str) -> None:
    def describe_outcome(outcome: Outcome) -> str:
        return "A buyer is found" if outcome.success else "No buyer, and a day passes"

    outcome = replay.request_outcome(
        build_networking_prompt("Looking for a buyer", region, describe_outcome)
    )
    replay.emit_consequence(BuyerFound() if outcome.success else DayLost("buyer"))


def score_outcome(outcome: Outcome) -> int:
    return 1 + outcome.raises if outcome.success else 0


def build_buyer_check(die: Die, wild_card: bool) -> Check:
    return Check("Persuasion", die, wild=WILD_SIDES if wild_card else 0, bennies=False)


@dataclass(frozen=True)
class RoundEnded:
    number: int
    # Each side's `score_outcome`.
    crew: int
    buyer: int

    def __str__(self) -> str:
        count = self.crew - self.buyer
        suffix = f"The count is {count:+d}" if count else "A tie, so they go again"
        return f"Round {self.number}: crew {self.crew}, buyer {self.buyer}. {suffix}"


@dataclass(frozen=True)
class Sold:
    # The crew's score minus the buyer's. Negative for a loss.
    count: int
    # The face of the profit die.
    pips: int


def sell_lot(replay: Replay, buyer_check: Check) -> None:
    """Run opposed rounds until one is not tied, then roll the profit die."""
    count = round_number = 0
    while not count:
        round_number += 1
        crew_outcome = replay.request_outcome(
            _build_persuasion_prompt(
                f"sale {round_number}",
                f"Sale, round {round_number}",
                lambda outcome: f"The crew scores {score_outcome(outcome)}",
            )
        )
        buyer_outcome = replay.request_outcome(
            NpcRollPrompt(f"buyer {round_number}", f"The buyer's round {round_number}", buyer_check)
        )
        replay.emit_consequence(
            RoundEnded(round_number, score_outcome(crew_outcome), score_outcome(buyer_outcome))
        )
        count = score_outcome(crew_outcome) - score_outcome(buyer_outcome)
    label = "The profit die" if count > 0 else "The loss die"
    (pips,) = replay.request_faces(
        DicePrompt("profit", label, (PROFIT_DIE,), lambda faces: str(faces[0]))
    )
    replay.emit_consequence(Sold(count, pips))
