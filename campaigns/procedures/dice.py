"""Dice throws: random faces, or the `typed_faces` of physical dice if any are given."""

import secrets
from collections.abc import Sequence

from campaigns.journal.action import Action
from rules import dice, typed_dice
from rules.errors import ActionRejectedError
from rules.notation import DiceSum

TypedFaces = Sequence[str]


def generate_face(sides: int) -> int:
    return secrets.randbelow(sides) + 1


def _require_typing_permission(action: Action) -> None:
    if not action.access.can_type_dice(action.state):
        raise ActionRejectedError(
            "In this campaign only the GM types in physical dice.",
            code="gm_required_for_typed_dice",
        )


def throw_trait_dice(action: Action, check: dice.Check, typed_faces: TypedFaces) -> dice.Throw:
    if not typed_faces:
        return dice.throw_trait_dice(check, generate_face)
    _require_typing_permission(action)
    return typed_dice.parse_throw(check, typed_faces)


def throw_plain_dice(
    action: Action, sides: tuple[int, ...], typed_faces: TypedFaces
) -> dice.PlainRoll:
    if not typed_faces:
        return dice.throw_plain_dice(sides, generate_face)
    _require_typing_permission(action)
    return typed_dice.parse_plain_roll(sides, typed_faces)


def throw_sum(
    action: Action, dice_sum: DiceSum, typed_faces: TypedFaces
) -> tuple[dice.PlainRoll, int]:
    """Return the roll and its total."""
    if typed_faces:
        _require_typing_permission(action)
    rolled_dice, total = (
        typed_dice.parse_sum_faces(dice_sum, typed_faces)
        if typed_faces
        else dice_sum.roll_dice(generate_face)
    )
    return dice.PlainRoll(rolled_dice, bool(typed_faces)), total


def format_result(roll: dice.TraitRoll) -> str:
    return f"{roll.outcome.total}, {roll.outcome}"
