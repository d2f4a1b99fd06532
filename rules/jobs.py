"""Finding work: Networking, then a rolled job or a speculative lot."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.dice import Modifier, Outcome
from rules.effects import TraitRollRequest
from rules.errors import check_invariant
from rules.formatting import format_count
from rules.procedure import DicePrompt, Replay, TraitRollPrompt
from rules.worlds import REGIONS

RIM_PENALTY = -2
DEFAULT_COMMISSION = 10
SEARCHES_PER_LANDING = 1
FAILED_SEARCH_DAYS = 1
DOSES_PER_TON = 10
# A d3 selects the region, and a d4 selects from `ROLLED_JOB_KINDS`.
JOB_DICE = (3, 4)


@dataclass(frozen=True)
class JobKind:
    """A row of the job table."""

    name: str
    unit: str
    # The side counts of the quantity dice.
    dice: tuple[int, ...]
    multiplier: int
    # Platinum per unit per week. For salvage, the total; for a lot, per ton per pip.
    rate: int
    taxed: bool = False
    speculative: bool = False

    def compute_quantity(self, faces: tuple[int, ...], raises: int) -> int:
        return (sum(faces) + raises) * self.multiplier if self.dice else 1


JOB_KINDS = {
    "steerage": JobKind("Steerage passengers", "passenger", (8, 8), 1, 15),
    "second_class": JobKind("Second-class passengers", "passenger", (6, 6), 1, 30),
    "salvage": JobKind("Salvage", "find", (), 1, 500),
    "freight": JobKind("Freight", "ton", (10,), 10, 8, taxed=True),
    "tons": JobKind("Speculative goods", "ton", (10,), 10, 5, taxed=True, speculative=True),
    "doses": JobKind(
        "Speculative food or drugs", "dose", (10,), 100, 5, taxed=True, speculative=True
    ),
}
ROLLED_JOB_KINDS = ("steerage", "second_class", "salvage", "freight")


def build_networking_prompt(
    label: str, region: str, describe_outcome: Callable[[Outcome], str]
) -> TraitRollPrompt:
    modifiers = (Modifier("The Rim", RIM_PENALTY),) if region == "rim" else ()
    return TraitRollPrompt(
        "networking",
        label,
        lambda sheet: [TraitRollRequest("networking", modifiers)],
        describe_outcome,
    )


@dataclass(frozen=True)
class DayLost:
    search_target: str


@dataclass(frozen=True)
class Lead:
    """A successful search for work, which allows one job roll."""

    raises: int

    @property
    def commission(self) -> int:
        return 0 if self.raises else DEFAULT_COMMISSION

    def __str__(self) -> str:
        if self.raises:
            return f"The crew meets the employer directly, with {self.raises:+d} on the job rolls"
        return f"A middleman has work, for {DEFAULT_COMMISSION}% of the pay"


def search_for_work(replay: Replay, region: str) -> None:
    def describe_outcome(outcome: Outcome) -> str:
        return str(Lead(outcome.raises)) if outcome.success else "No work, and a day passes"

    outcome = replay.request_outcome(
        build_networking_prompt("Looking for work", region, describe_outcome)
    )
    replay.emit_consequence(Lead(outcome.raises) if outcome.success else DayLost("work"))


@dataclass(frozen=True)
class Offer:
    kind: str
    quantity: int
    commission: int
    raises: int
    region: str = ""


def _roll_quantity(replay: Replay, kind: JobKind, raises: int) -> int:
    def describe_faces(faces: tuple[int, ...]) -> str:
        sum_text = f"{sum(faces)} + {format_count(raises, 'raise')}" if raises else str(sum(faces))
        multiplier_text = f", times {kind.multiplier}" if kind.multiplier > 1 else ""
        quantity_text = format_count(kind.compute_quantity(faces, raises), kind.unit)
        return (
            f"{quantity_text} ({sum_text}{multiplier_text})"
            if raises or multiplier_text
            else quantity_text
        )

    faces = (
        replay.request_faces(DicePrompt("amount", kind.name, kind.dice, describe_faces))
        if kind.dice
        else ()
    )
    return kind.compute_quantity(faces, raises)


def roll_job(replay: Replay, lead: Lead) -> None:
    def get_region_and_kind(faces: tuple[int, ...]) -> tuple[str, str]:
        row_number = min(faces[1] + lead.raises, len(ROLLED_JOB_KINDS))
        return list(REGIONS)[faces[0] - 1], ROLLED_JOB_KINDS[row_number - 1]

    def describe_faces(faces: tuple[int, ...]) -> str:
        region, kind = get_region_and_kind(faces)
        bonus_text = f" ({faces[1]} + {format_count(lead.raises, 'raise')})" if lead.raises else ""
        return f"to the {REGIONS[region]}, {JOB_KINDS[kind].name.lower()}{bonus_text}"

    region, kind = get_region_and_kind(
        replay.request_faces(DicePrompt("job", "The job", JOB_DICE, describe_faces))
    )
    quantity = _roll_quantity(replay, JOB_KINDS[kind], lead.raises)
    replay.emit_consequence(Offer(kind, quantity, lead.commission, lead.raises, region))


@dataclass(frozen=True)
class Speculation:
    kind: str
    lead: Lead | None

    def __post_init__(self) -> None:
        check_invariant(self.kind in JOB_KINDS, f"Unknown job kind={self.kind!r}")


@dataclass(frozen=True)
class FurtherDoses:
    raises: int
    commission: int


def roll_further_doses(replay: Replay, facts: FurtherDoses) -> None:
    doses = _roll_quantity(replay, JOB_KINDS["doses"], facts.raises)
    replay.emit_consequence(Offer("doses", doses, facts.commission, facts.raises))


def roll_speculation(replay: Replay, facts: Speculation) -> None:
    raises, commission = (facts.lead.raises, facts.lead.commission) if facts.lead else (0, 0)
    quantity = _roll_quantity(replay, JOB_KINDS[facts.kind], raises)
    replay.emit_consequence(Offer(facts.kind, quantity, commission, raises))
