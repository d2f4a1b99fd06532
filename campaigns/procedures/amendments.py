"""Changes to a trait roll: rerolls after the throw, and modifier adjustments at any time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from campaigns.journal.action import Action
from campaigns.models import Character
from campaigns.models.procedures import Preparation
from campaigns.procedures import dice
from rules.dice import Check, TraitRoll
from rules.effects import Adjustment, apply_adjustment
from rules.errors import ActionRejectedError

MAX_THROW_COUNT = 100
MAX_MODIFIER_COUNT = 50


@dataclass(frozen=True)
class Reroll:
    free: bool = False
    typed_faces: dice.TypedFaces = ()


Amendment = Reroll | Adjustment


def authorize_adjustment(action: Action, adjustment: Adjustment) -> Adjustment:
    """Check the actor's permission for `adjustment`, and return it with the source to store."""
    modifier, access = adjustment.modifier, action.access
    if adjustment.on and modifier.source in ("situation", "player"):
        return Adjustment(replace(modifier, source=access.situation_source))
    if modifier.source == "situation":
        action.require_gm("strike a modifier that the GM set")
    elif modifier.source == "support" and not adjustment.on:
        action.require_gm("strike a helper")
    elif modifier.source not in access.removable_sources:
        raise ActionRejectedError(
            f"{modifier} comes from the rules, and stays as it is.", code="modifier_fixed"
        )
    return adjustment


def authorize_adjustments(action: Action, adjustments: Iterable[Adjustment]) -> list[Adjustment]:
    return [authorize_adjustment(action, adjustment) for adjustment in adjustments]


def adjust_check(check: Check, adjustment: Adjustment) -> Check:
    """Return `check` with `adjustment` applied. Reject an adjustment that has no effect."""
    adjusted_check = apply_adjustment(check, adjustment)
    if adjusted_check == check:
        reason = "cannot be ticked on" if adjustment.on else "is not on"
        raise ActionRejectedError(
            f"Nothing was done: {adjustment.modifier} {reason} this roll now.",
            code="modifier_changed",
        )
    if adjustment.on and len(adjusted_check.modifiers) > MAX_MODIFIER_COUNT:
        raise ActionRejectedError(
            f"This roll would have {len(adjusted_check.modifiers)} modifiers, "
            f"but the limit is {MAX_MODIFIER_COUNT}.",
            code="modifier_limit",
        )
    return adjusted_check


def store_adjustment(
    action: Action, preparation: Preparation, check: Check, adjustment: Adjustment
) -> None:
    """Validate `adjustment` and record it in `preparation`, before the dice are thrown.

    `check` must already include the adjustments in `preparation`.
    """
    if adjustment.modifier.source == "support":
        raise ActionRejectedError(
            "Before the dice, strike the helper's roll instead.", code="support_modifier_fixed"
        )
    adjustment = authorize_adjustment(action, adjustment)
    adjust_check(check, adjustment)
    opposite = replace(adjustment, on=not adjustment.on)
    if opposite in preparation.adjustments:
        preparation.adjustments.remove(opposite)
    else:
        preparation.adjustments.append(adjustment)


def _apply_reroll(
    action: Action, character: Character | None, roll: TraitRoll, reroll: Reroll
) -> TraitRoll:
    if len(roll.throws) >= MAX_THROW_COUNT:
        raise ActionRejectedError(
            f"This roll has {len(roll.throws)} throws, and the limit is {MAX_THROW_COUNT}.",
            code="throw_limit",
        )
    if reroll.free and not roll.free_reroll:
        critical_message = "A critical failure cannot be rerolled."
        raise ActionRejectedError(
            critical_message if roll.outcome.critical else "This roll has no free reroll left.",
            code="critical_failure" if roll.outcome.critical else "no_free_reroll",
        )
    benny_count = character.bennies if character else 1
    if not reroll.free and (rejection := roll.get_benny_rejection(benny_count)):
        raise rejection
    rerolled = roll.with_reroll(
        dice.throw_trait_dice(action, roll.check, reroll.typed_faces), free=reroll.free
    )
    if character and not reroll.free:
        action.update_row(character, bennies=character.bennies - 1)
    return rerolled


def amend_roll(
    action: Action, character: Character | None, roll: TraitRoll, amendment: Amendment
) -> tuple[TraitRoll, str]:
    """Return the amended roll and its log text. No Benny is deducted if `character` is None."""
    roller_name = str(character or action.access.name)
    if isinstance(amendment, Adjustment):
        roll = roll.with_check(adjust_check(roll.check, authorize_adjustment(action, amendment)))
        description = f"{action.access.name} {amendment}"
    else:
        description = (
            f"{roller_name} rerolls with {roll.free_reroll}"
            if amendment.free
            else f"{roller_name} spends a Benny"
        )
        roll = _apply_reroll(action, character, roll, amendment)
    return roll, f"{description}, and the roll stands at {dice.format_result(roll)}."


def require_roll_permission(action: Action, character: Character, member_id: int | None) -> None:
    """Require a GM, the player of `character`, or `member_id`, who rolled for the character."""
    if not action.access.can_change_roll(character, member_id):
        players = action.campaign.members.filter(is_gm=False).select_related("user")
        member = member_id and players.filter(pk=member_id).first()
        member_suffix = f", {member}" if member and member_id != character.player_id else ""
        raise ActionRejectedError(
            f"This roll is {character}'s, so it is for their player{member_suffix} or the GM.",
            code="roll_owner_required",
        )
