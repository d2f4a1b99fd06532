"""Free rolls: no effect on finances, allowed during a procedure, and not undoable."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Character, EventDetail, Topic
from campaigns.procedures import amendments, dice
from campaigns.procedures.amendments import Amendment
from campaigns.queries import history, rolls
from rules.dice import Check, Die, evaluate_throw
from rules.effects import Adjustment, TraitRollRequest, build_tray_request
from rules.errors import ActionRejectedError
from rules.notation import DiceSum


def roll_and_log_check(
    action: Action,
    character: Character | None,
    check: Check,
    typed_faces: dice.TypedFaces,
    *,
    secret: bool = False,
) -> None:
    roll = evaluate_throw(check, dice.throw_trait_dice(action, check, typed_faces))
    text = f"{check.label}: {character or action.access.name} rolls {dice.format_result(roll)}."
    action.log_event(
        Topic.ROLL, text, EventDetail(roll=roll), character=character, undoable=False, secret=secret
    )


def _roll_for_character(
    action: Action,
    character: Character,
    request: TraitRollRequest,
    adjustments: Sequence[Adjustment],
    typed_faces: dice.TypedFaces,
    *,
    secret: bool,
) -> None:
    """Roll `request`. A public roll closes a call for the trait, if the actor may answer it."""
    adjustments = amendments.authorize_adjustments(action, adjustments)
    check = rolls.build_free_check(action.state, character, request, adjustments)
    roll_and_log_check(action, character, check, typed_faces, secret=secret)
    call = action.state.find_call(character, request.trait)
    if call and not secret and action.access.can_change_roll(character, call.member_id):
        call.delete()


@contextmanager
def begin_free_roll(access: CrewAccess, *, secret: bool) -> Iterator[Action]:
    with begin_action(access) as action:
        if secret:
            action.require_gm("roll in secret")
        yield action


def roll_trait(
    access: CrewAccess,
    *,
    check: Check,
    character_id: int | None = None,
    typed: dice.TypedFaces = (),
    secret: bool = False,
) -> None:
    """Roll `check` from the dice tray. With `character_id`, apply that character's effects."""
    with begin_free_roll(access, secret=secret) as action:
        if character_id:
            character = action.state.get_character(character_id)
            request = build_tray_request(character.sheet, check, access.situation_source)
            _roll_for_character(action, character, request, (), typed, secret=secret)
        else:
            roll_and_log_check(action, None, check, typed, secret=secret)


def roll_from_sheet(
    access: CrewAccess,
    *,
    character_id: int,
    trait: str,
    die: Die | None = None,
    adjustments: Sequence[Adjustment] = (),
    typed: dice.TypedFaces = (),
    secret: bool = False,
) -> None:
    with begin_free_roll(access, secret=secret) as action:
        character = action.state.get_character(character_id)
        _roll_for_character(
            action, character, TraitRollRequest(trait, die=die), adjustments, typed, secret=secret
        )


def roll_sum(
    access: CrewAccess,
    *,
    dice_sum: DiceSum,
    label: str,
    typed: dice.TypedFaces = (),
    secret: bool = False,
) -> None:
    with begin_free_roll(access, secret=secret) as action:
        roll, total = dice.throw_sum(action, dice_sum, typed)
        text = f"{label}: {access.name} rolls {total:,}."
        action.log_event(Topic.ROLL, text, EventDetail(dice=roll), undoable=False, secret=secret)


def amend_free_roll(access: CrewAccess, *, revision: int, amendment: Amendment) -> None:
    """Amend the roll logged at `revision`. Reject if it has since changed or closed."""
    with begin_action(access) as action:
        events = history.get_visible_events(action.campaign.pk, gm=access.is_gm)
        action_id = events.filter(revision=revision).values_list("action", flat=True).first()
        open_roll = (
            rolls.get_open_roll(action.state, action_id, gm=access.is_gm) if action_id else None
        )
        if open_roll is None:
            raise ActionRejectedError(
                "That roll is closed: its character has rolled again, Bennies were reset, "
                "the date has moved or the night has ended.",
                code="roll_closed",
            )
        event, character = open_roll.event, open_roll.character
        if event.revision != revision:
            raise ActionRejectedError(
                f"Nothing was done, because {event.actor} got there first. {event.text}",
                code="roll_changed",
            )
        if character:
            amendments.require_roll_permission(action, character, open_roll.member_id)
        else:
            action.require_gm("change a roll that is no character's")
        roll, description = amendments.amend_roll(action, character, open_roll.roll, amendment)
        action.id = event.action
        text = f"{roll.check.label}: {description}"
        action.log_event(
            Topic.ROLL,
            text,
            EventDetail(roll=roll),
            character=character
            or Character._base_manager.filter(pk=event.character_id or 0).first(),
            undoable=False,
            secret=event.secret,
        )
