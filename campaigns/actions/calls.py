"""Calls: free rolls announced before the throw, by the GM or by a request for Support.

Like other free rolls, they are allowed during a procedure and are not undoable.
"""

from collections.abc import Sequence

import msgspec

from campaigns.actions.free_rolls import begin_free_roll, roll_and_log_check
from campaigns.actions.procedures import AttemptPurpose
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Character, Event, EventDetail, Topic
from campaigns.models.procedures import Call
from campaigns.procedures import amendments, support
from campaigns.procedures.runner import RollAttempt
from campaigns.queries.rolls import build_call_request
from rules.characters import get_trait_key, parse_trait_name
from rules.dice import Check, Die, Modifier
from rules.effects import Adjustment
from rules.errors import ActionRejectedError

MAX_CALL_COUNT = 200


class CallEditor:
    """Modifies a call within one action. Call `save_call` to persist the changes."""

    def __init__(self, action: Action, call: Call) -> None:
        self.action, self.call, self.preparation = action, call, call.preparation
        self.roller = action.state.get_character(call.character_id)
        self.label = f"{self.roller}'s {call.trait}"

    def log_event(
        self, text: str, detail: EventDetail, character: Character | None = None
    ) -> Event:
        return self.action.log_event(Topic.CALL, text, detail, character=character, undoable=False)

    def build_check(self, die: Die | None = None) -> Check:
        return self.action.state.build_check(
            self.roller, build_call_request(self.call, die), self.preparation.all_adjustments
        )

    def require_permission(self) -> None:
        amendments.require_roll_permission(self.action, self.roller, self.call.member_id)

    def request_support(self) -> None:
        support.request_support(self.action, self.preparation)
        self.log_event(f"{self.call.trait}: {self.roller} asks for help.", EventDetail())

    def save_call(self) -> None:
        self.call.prepared = msgspec.to_builtins(self.preparation)
        self.call.save()


def get_call_editor(action: Action, call_id: int) -> CallEditor:
    for call in action.state.calls:
        if call.pk == call_id:
            return CallEditor(action, call)
    raise ActionRejectedError(
        "That roll has been made or withdrawn already. See the log.", code="call_not_found"
    )


def _create_call(
    action: Action, character: Character, trait: str, adjustments: Sequence[Adjustment]
) -> CallEditor:
    trait_key = get_trait_key(trait)
    if len(action.state.calls) >= MAX_CALL_COUNT:
        raise ActionRejectedError(
            f"{len(action.state.calls)} called rolls are waiting, "
            f"and the limit is {MAX_CALL_COUNT}. Withdraw some.",
            code="call_limit",
        )
    if action.state.find_call(character, trait_key):
        raise ActionRejectedError(
            f"{character} has yet to make the last roll of {trait}.", code="call_pending"
        )
    trait_name = action.state.traits.get(trait_key, trait)
    editor = CallEditor(
        action,
        Call(crew=action.crew, character=character, trait=trait_name, member=action.access.member),
    )
    editor.preparation.adjustments += amendments.authorize_adjustments(action, adjustments)
    return editor


def call_for_roll(
    access: CrewAccess,
    *,
    character_ids: Sequence[int],
    trait: str,
    modifier: Modifier | None = None,
) -> None:
    with begin_action(access) as action:
        action.require_gm("call for a roll")
        characters = [
            action.state.get_character(character_id)
            for character_id in dict.fromkeys(character_ids)
        ]
        if not characters:
            raise ActionRejectedError("Tick who rolls.", code="roller_required")
        if get_trait_key(trait) not in action.state.traits:
            trait = parse_trait_name(trait)
        for character in characters:
            editor = _create_call(
                action, character, trait, [Adjustment(modifier)] if modifier else []
            )
            editor.save_call()
        text = f"The GM calls for {editor.call.trait} from {', '.join(map(str, characters))}."
        editor.log_event(text, EventDetail(lines=(str(modifier),) if modifier else ()))


def require_not_secret(secret: bool) -> None:
    if secret:
        raise ActionRejectedError(
            "The whole table sees Support, and any change to a call. Turn GM only off first.",
            code="secret_support",
        )


def request_support(
    access: CrewAccess,
    *,
    character_id: int,
    trait: str,
    adjustments: Sequence[Adjustment] = (),
    secret: bool = False,
) -> None:
    require_not_secret(secret)
    with begin_action(access) as action:
        character = action.state.get_character(character_id)
        if call := action.state.find_call(character, trait):
            editor = CallEditor(action, call)
            editor.require_permission()
            editor.preparation.adjustments += amendments.authorize_adjustments(action, adjustments)
        else:
            editor = _create_call(
                action, character, character.sheet.get_trait_name(trait), adjustments
            )
        editor.request_support()
        editor.save_call()


def answer_call(
    access: CrewAccess,
    *,
    call_id: int,
    attempt: RollAttempt,
    purpose: AttemptPurpose = "roll",
    die: Die | None = None,
    secret: bool = False,
) -> None:
    """Roll, request Support for, or adjust a call, depending on `purpose`.

    `die` is for a trait that is not on the sheet. A `secret` roll leaves the call open.
    """
    require_not_secret(secret and purpose != "roll")
    with begin_free_roll(access, secret=secret) as action:
        editor = get_call_editor(action, call_id)
        editor.require_permission()
        for adjustment in attempt.adjustments:
            amendments.store_adjustment(
                action, editor.preparation, editor.build_check(), adjustment
            )
        if purpose == "roll":
            roll_and_log_check(
                action, editor.roller, editor.build_check(die), attempt.typed_faces, secret=secret
            )
            if not secret:
                editor.call.delete()
            return
        if purpose == "help":
            editor.request_support()
        else:
            editor.log_event(
                f"{editor.label}: {access.name} {' and '.join(map(str, attempt.adjustments))}.",
                EventDetail(),
            )
        editor.save_call()


def withdraw_call(access: CrewAccess, *, call_id: int) -> None:
    with begin_action(access) as action:
        editor = get_call_editor(action, call_id)
        if not access.can_withdraw_call(editor.call):
            action.require_gm("withdraw a roll that somebody else called for, helped or modified")
        editor.log_event(f"{editor.label} is not rolled after all.", EventDetail())
        editor.call.delete()
