"""Creating, editing and assigning characters, and managing their Bennies."""

from collections.abc import Mapping
from typing import Any

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.changes import describe_change
from campaigns.models import Character, EventDetail, Membership, Topic
from campaigns.models.characters import SHEET_LIST_TYPES
from rules.characters import SKILLS
from rules.errors import ActionRejectedError

PLAYER_FIELDS = ("name", "role", *SKILLS, *SHEET_LIST_TYPES, "wounds", "fatigue")
GM_FIELDS = ("bennies", "starting_bennies", "aboard")


def _require_field_permission(action: Action, values: Mapping[str, Any]) -> None:
    if not set(values) <= set(PLAYER_FIELDS):
        action.require_gm("change Bennies or strike a character")


def create_character(
    action: Action, values: Mapping[str, Any], *, played_by_actor: bool
) -> Character:
    character = Character(
        crew=action.crew, player=action.access.member if played_by_actor else None, **values
    )
    action.save_row(character)
    # Undo must not remove a player's own character.
    action.log_event(
        Topic.CREW,
        f"{character} joins the crew.",
        character=character,
        undoable=not played_by_actor,
    )
    return character


def add_character(access: CrewAccess, *, values: Mapping[str, Any]) -> Character:
    with begin_action(access) as action:
        _require_field_permission(action, values)
        return create_character(action, values, played_by_actor=not access.is_gm)


def get_editable_character(action: Action, character_id: int) -> Character:
    characters = Character.objects.filter(crew=action.crew, pk=character_id)
    character: Character | None = characters.first()
    if character is None or not action.access.controls_character(character):
        raise ActionRejectedError(
            "Only its player or the GM can edit a character.", code="character_owner_required"
        )
    return character


def update_sheet(
    action: Action, character: Character, values: Mapping[str, Any], verb: str = "edited"
) -> None:
    if lines := describe_change(character, action.update_row(character, **values)):
        detail = EventDetail(lines=tuple(lines.values()))
        action.log_event(
            Topic.SHEET, f"{character}'s sheet is {verb}.", detail, character=character
        )


def edit_character(access: CrewAccess, *, character_id: int, values: Mapping[str, Any]) -> None:
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        _require_field_permission(action, values)
        update_sheet(action, character, values)


def _set_player(action: Action, character: Character, member: Membership | None) -> None:
    if character.player == member:
        return
    if character.player is None and character.parts == 0:
        # 0 is the default for a character with no player, so the new default applies.
        action.update_row(character, parts=None)
    character.player = member
    character.save(update_fields=["player"])
    action.log_announcement(
        f"{member} now plays {character}." if member else f"{character} has no player now."
    )


def assign_to_actor(action: Action, character_id: int) -> None:
    character = action.state.get_character(character_id)
    if character.player and not action.access.plays_character(character):
        raise ActionRejectedError(
            f"{character.player} already plays {character}. Choose another character.",
            code="character_taken",
        )
    _set_player(action, character, action.access.member)


def assign_character(access: CrewAccess, *, character_id: int, member_id: int) -> None:
    with begin_action(access) as action:
        action.require_gm("hand a character to a player")
        _set_player(action, action.state.get_character(character_id), action.get_member(member_id))


def claim_character(access: CrewAccess, *, character_id: int) -> None:
    with begin_action(access) as action:
        assign_to_actor(action, character_id)


def release_character(access: CrewAccess, *, character_id: int) -> None:
    with begin_action(access) as action:
        character = action.state.get_character(character_id)
        if not access.controls_character(character):
            raise ActionRejectedError(
                "Only its player or the GM can give up a character.",
                code="character_owner_required",
            )
        _set_player(action, character, None)


def give_benny(access: CrewAccess, *, character_id: int, count: int = 1) -> None:
    with begin_action(access) as action:
        action.require_gm("give or take Bennies")
        character = action.state.get_character(character_id)
        if character.bennies + count < 0:
            raise ActionRejectedError(f"{character} has no Benny to take.", code="no_bennies")
        action.update_row(character, bennies=character.bennies + count)
        verb = "gets" if count > 0 else "gives up"
        text = f"{character} {verb} a Benny and has {character.bennies}."
        action.log_event(Topic.SHEET, text, character=character)


def reset_bennies(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.require_gm("reset Bennies")
        action.state.require_no_procedure()
        lines = []
        for character in action.state.characters:
            if character.bennies != character.bennies_at_reset:
                lines.append(f"{character}: {character.bennies} → {character.bennies_at_reset}")
                action.update_row(character, bennies=character.bennies_at_reset)
        action.update_row(action.crew, bennies_reset=action.id)
        action.log_event(Topic.SHEET, "Bennies are reset.", EventDetail(lines=tuple(lines)))
