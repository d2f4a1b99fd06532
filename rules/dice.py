"""Savage Worlds dice: aces, the Wild Die, raises and Bennies."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from rules.errors import ActionRejectedError, check_invariant
from rules.formatting import format_count, format_signed

DEFAULT_TARGET = 4
RAISE_MARGIN = 4
WILD_SIDES = 6
STARTING_BENNIES = 3
TRAIT_SIDES = (4, 6, 8, 10, 12)
# An exclusive bound on stored numbers. Not a game rule, so old rolls stay valid after rule changes.
MAX_STORED_VALUE = 1000

# Takes a side count and returns a face from 1 to that count.
FaceGenerator = Callable[[int], int]
# A situational modifier is "situation" if the GM set it, and otherwise "player". A "relief"
# reduces a penalty, and an "offset" is computed from the other modifiers.
ModifierSource = Literal["", "edge", "situation", "player", "support", "relief", "offset"]


@dataclass(frozen=True, order=True)
class Die:
    sides: int
    bonus: int = 0

    def __post_init__(self) -> None:
        check_invariant(
            1 < self.sides < MAX_STORED_VALUE and abs(self.bonus) < MAX_STORED_VALUE,
            f"Die is out of range: sides={self.sides}, bonus={self.bonus}",
        )

    def __str__(self) -> str:
        return f"d{self.sides}{self.bonus:+d}" if self.bonus else f"d{self.sides}"

    @staticmethod
    @cache
    def parse(text: str) -> Die:
        """Parse the stored form of a die, such as "d8" or "d12+1"."""
        sides, *bonus = re.findall(r"[+-]?[0-9]+", text)
        return Die(int(sides), *map(int, bonus))


UNSKILLED = Die(4, -2)
LADDER = (UNSKILLED, *(Die(sides) for sides in TRAIT_SIDES), Die(12, 1), Die(12, 2))


@dataclass(frozen=True)
class Modifier:
    name: str
    value: int
    source: ModifierSource = ""

    def __post_init__(self) -> None:
        check_invariant(
            abs(self.value) < MAX_STORED_VALUE, f"Modifier is out of range: value={self.value}"
        )

    def __str__(self) -> str:
        return f"{format_signed(self.value)} {self.name}"


@dataclass(frozen=True)
class Outcome:
    total: int
    success: bool
    raises: int = 0
    # A critical failure: both dice rolled 1.
    critical: bool = False

    def __post_init__(self) -> None:
        check_invariant(
            0 <= self.raises < MAX_STORED_VALUE, f"Outcome is out of range: raises={self.raises}"
        )

    @property
    def grade(self) -> int:
        """0 for a critical failure, 1 for a failure, 2 for a success, 3 for a raise or more."""
        return 2 + bool(self.raises) if self.success else 1 - self.critical

    @property
    def result(self) -> str:
        if self.critical:
            return "critical failure"
        return "success" if self.success else "failure"

    def __str__(self) -> str:
        return f"success with {format_count(self.raises, 'raise')}" if self.raises else self.result


def evaluate_total(
    total: int, target: int = DEFAULT_TARGET, *, double_ones: bool = False
) -> Outcome:
    if double_ones or total < target:
        return Outcome(total, success=False, critical=double_ones)
    return Outcome(total, success=True, raises=(total - target) // RAISE_MARGIN)


@dataclass(frozen=True)
class Check:
    """The inputs of a trait roll, before any die is thrown."""

    label: str
    die: Die
    modifiers: tuple[Modifier, ...] = ()
    # The Wild Die's side count, or 0 for an Extra.
    wild: int = WILD_SIDES
    target: int = DEFAULT_TARGET
    # Whether Benny rerolls are allowed.
    bennies: bool = True
    # Optional Edge modifiers that are not applied.
    unticked: tuple[Modifier, ...] = ()
    # Modifiers that apply only to Benny rerolls.
    on_a_benny: tuple[Modifier, ...] = ()
    # Each cancels up to its value in penalties.
    offsets: tuple[Modifier, ...] = ()
    # The names of the effects that each grant one free reroll.
    free_rerolls: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        is_wild_valid = self.wild == 0 or 1 < self.wild < MAX_STORED_VALUE
        check_invariant(
            is_wild_valid and 0 < self.target < MAX_STORED_VALUE,
            f"Check is out of range: wild={self.wild}, target={self.target}",
        )

    @property
    def bonus(self) -> int:
        return self.die.bonus + sum(modifier.value for modifier in self.modifiers)

    @property
    def benny_bonus(self) -> int:
        return sum(modifier.value for modifier in self.on_a_benny)

    @property
    def reroll_descriptions(self) -> list[str]:
        """A description of each effect that applies only to rerolls."""
        rerolls = (f"{name}: a free reroll" for name in self.free_rerolls)
        return [
            *rerolls,
            *(f"{modifier} on a Benny" for modifier in self.on_a_benny if self.bennies),
        ]

    def with_modifier(self, modifier: Modifier | None) -> Check:
        if modifier is None or not modifier.value:
            return self
        return replace(self, modifiers=(*self.modifiers, modifier))


@dataclass(frozen=True)
class Throw:
    """The faces of one attempt at a `Check`, including aces."""

    trait: tuple[int, ...]
    wild: tuple[int, ...] = ()
    # Whether the faces were entered from physical dice.
    typed: bool = False
    # Whether this is a Benny reroll.
    benny: bool = False
    # The name of the effect that granted this free reroll, or "".
    free: str = ""


@dataclass(frozen=True)
class Verdict:
    """The evaluation of one `Throw`."""

    # Whether the Wild Die was higher than the trait die.
    wild_kept: bool
    # The total added to the higher die.
    bonus: int
    outcome: Outcome

    @property
    def kept_die_total(self) -> int:
        return self.outcome.total - self.bonus


@dataclass(frozen=True)
class TraitRoll:
    """A stored roll: its `check`, the first throw and any rerolls, and one verdict per throw.

    `evaluate_throw` builds it. Verdicts are stored, so later rule changes do not alter them.
    """

    check: Check
    throws: tuple[Throw, ...]
    verdicts: tuple[Verdict, ...]
    # The index in `throws` of the throw that determines the outcome.
    counts: int

    def __post_init__(self) -> None:
        check_invariant(
            0 <= self.counts < len(self.throws) == len(self.verdicts),
            f"TraitRoll is inconsistent: counts={self.counts}, {len(self.throws)} throws, "
            f"{len(self.verdicts)} verdicts",
        )

    @property
    def outcome(self) -> Outcome:
        return self.verdicts[self.counts].outcome

    def get_benny_restriction(self, benny_count: int) -> str:
        """Return the message of `get_benny_rejection`, or "" if a reroll is allowed."""
        return str(self.get_benny_rejection(benny_count) or "")

    def get_benny_rejection(self, benny_count: int) -> ActionRejectedError | None:
        """Return the error that prevents a Benny reroll, or None if one is allowed."""
        if not self.check.bennies:
            return ActionRejectedError(
                "Only the Business Administrator Edge allows a Benny on this roll.",
                code="benny_not_allowed",
            )
        if self.outcome.critical:
            return ActionRejectedError(
                "A critical failure cannot be rerolled.", code="critical_failure"
            )
        return (
            None
            if benny_count > 0
            else ActionRejectedError("There is no Benny left to spend.", code="no_bennies")
        )

    @property
    def free_reroll(self) -> str:
        """The name of the next effect with an unused free reroll, or ""."""
        used_names = {throw.free for throw in self.throws}
        unused_names = [name for name in self.check.free_rerolls if name not in used_names]
        return "" if self.outcome.critical else next(iter(unused_names), "")

    def with_reroll(self, throw: Throw, *, free: bool = False) -> TraitRoll:
        reroll = replace(throw, free=self.free_reroll) if free else replace(throw, benny=True)
        return evaluate_throw(self.check, reroll, self)

    def with_check(self, check: Check) -> TraitRoll:
        """Return this roll with every throw re-evaluated against `check`."""
        roll = evaluate_throw(check, self.throws[0])
        for throw in self.throws[1:]:
            roll = evaluate_throw(check, throw, roll)
        return roll


def evaluate_throw(check: Check, throw: Throw, previous_roll: TraitRoll | None = None) -> TraitRoll:
    """Return `previous_roll`, or a new roll, with `throw` evaluated and appended.

    The highest total counts, unless `throw` is a critical failure.
    """
    trait_total, wild_total = sum(throw.trait), sum(throw.wild)
    double_ones = throw.trait == throw.wild == (1,)
    bonus = check.bonus + check.benny_bonus * throw.benny
    outcome = evaluate_total(
        max(trait_total, wild_total) + bonus, check.target, double_ones=double_ones
    )
    verdict = Verdict(wild_total > trait_total, bonus, outcome)
    if previous_roll is None:
        return TraitRoll(check, (throw,), (verdict,), 0)
    supersedes_previous = outcome.critical or outcome.total > previous_roll.outcome.total
    kept_index = len(previous_roll.throws) if supersedes_previous else previous_roll.counts
    return TraitRoll(
        check, (*previous_roll.throws, throw), (*previous_roll.verdicts, verdict), kept_index
    )


@dataclass(frozen=True)
class DieResult:
    sides: int
    faces: tuple[int, ...]


@dataclass(frozen=True)
class PlainRoll:
    """Dice with no Wild Die, target or Benny."""

    dice: tuple[DieResult, ...]
    # Whether the faces were entered from physical dice.
    typed: bool = False

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(sum(die.faces) for die in self.dice)


def roll_acing_die(sides: int, generate_face: FaceGenerator) -> tuple[int, ...]:
    """Return the faces of one die, which is rolled again after each maximum face."""
    faces = [generate_face(sides)]
    while faces[-1] == sides:
        faces.append(generate_face(sides))
    return tuple(faces)


def throw_trait_dice(check: Check, generate_face: FaceGenerator) -> Throw:
    return Throw(
        roll_acing_die(check.die.sides, generate_face),
        roll_acing_die(check.wild, generate_face) if check.wild else (),
    )


def throw_plain_dice(dice: tuple[int, ...], generate_face: FaceGenerator) -> PlainRoll:
    return PlainRoll(tuple(DieResult(sides, (generate_face(sides),)) for sides in dice))
