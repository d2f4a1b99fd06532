"""Eligible and default rollers for a trait roll prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import Character, Procedure
from campaigns.models.procedures import Preparation
from campaigns.queries.rolls import get_helpers
from rules.characters import Sheet
from rules.dice import Check, TraitRoll
from rules.edges import Effect
from rules.effects import Adjustment, TraitRollRequest, build_check
from rules.odds import rank_check
from rules.procedure import Prompt, TraitRollPrompt


@dataclass(frozen=True)
class Roller:
    """A character and a trait that can answer a `TraitRollPrompt`."""

    key: str
    character: Character
    request: TraitRollRequest
    check: Check
    rank: tuple[float, float]


@lru_cache(maxsize=4096)
def _build_ranked_check(
    sheet: Sheet,
    request: TraitRollRequest,
    ship_effects: tuple[Effect, ...],
    adjustments: tuple[Adjustment, ...],
) -> tuple[Check, tuple[float, float]]:
    """Return the check and its rank. Cached: the bridge ranks every character for every job."""
    check = build_check(sheet, request, ship_effects, adjustments)
    return check, rank_check(check)


def list_rollers(
    state: CrewState, prompt: TraitRollPrompt, preparation: Preparation
) -> list[Roller]:
    """Return the eligible rollers, best odds first. Exclude characters who rolled Support."""
    ship_effects, adjustments = state.ship_effects, tuple(preparation.all_adjustments)
    helper_ids = {helper.character.pk for helper in get_helpers(state, preparation).values()}
    sheets = ((character, character.sheet) for character in state.characters)
    rollers = [
        Roller(
            f"{character.pk}:{index}",
            character,
            request,
            *_build_ranked_check(sheet, request, ship_effects, adjustments),
        )
        for character, sheet in sheets
        if character.pk not in helper_ids
        for index, request in enumerate(prompt.list_requests(sheet))
    ]

    def get_sort_key(roller: Roller) -> tuple[tuple[float, float], bool]:
        return roller.rank, roller.check.bennies and roller.character.bennies > 0

    return sorted(rollers, key=get_sort_key, reverse=True)


def get_default_roller(
    access: CrewAccess,
    state: CrewState,
    rollers: Sequence[Roller],
    selected_character: Character | None,
    member_id: int | None,
) -> Roller | None:
    """Return the roller to use when the request names none, or None if it must name one.

    Prefer `selected_character` (selected by `member_id`), then the member's own character, then the
    best roller. Another player's character is the default only for a GM or for a member with no
    character in the crew.
    """
    if selected_character and (
        selected_rollers := [roller for roller in rollers if roller.character == selected_character]
    ):
        return (
            selected_rollers[0] if access.can_change_roll(selected_character, member_id) else None
        )
    if member_rollers := [roller for roller in rollers if access.plays_character(roller.character)]:
        return member_rollers[0]
    if rollers and (
        access.is_gm
        or not rollers[0].character.player_id
        or not any(map(access.plays_character, state.characters))
    ):
        return rollers[0]
    return None


def get_waiting_roll(procedure: Procedure, prompt: Prompt | None) -> TraitRoll | None:
    """Return the roll awaiting keep or reroll, with reroll options from the current sheet."""
    roll, roller = procedure.progress.roll, procedure.roller
    if roll and roller and isinstance(prompt, TraitRollPrompt):
        for request in prompt.list_requests(roller.sheet):
            current_check = build_check(roller.sheet, request)
            if current_check.label == roll.check.label:
                # A Benny reroll has already been evaluated, so its bonus must not change.
                benny_spent = any(throw.benny for throw in roll.throws)
                check = replace(
                    roll.check,
                    bennies=current_check.bennies,
                    on_a_benny=(roll.check if benny_spent else current_check).on_a_benny,
                    free_rerolls=current_check.free_rerolls,
                )
                return replace(roll, check=check)
    return roll
