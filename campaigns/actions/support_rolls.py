"""Support actions. `roll` identifies the supported roll: `call-<id>` or a `Procedure.prompt_id`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from campaigns.actions.calls import get_call_editor
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.procedures import dice, support
from campaigns.procedures.amendments import Amendment
from campaigns.procedures.runner import ProcedureRunner
from rules.effects import Adjustment
from rules.errors import ActionRejectedError


@contextmanager
def _begin_support_action(access: CrewAccess, roll_id: str) -> Iterator[support.PendingRoll]:
    with begin_action(access) as action:
        procedure = action.state.procedure
        if call_match := re.fullmatch("call-([0-9]{1,18})", roll_id):
            editor = get_call_editor(action, int(call_match[1]))
            yield editor
            editor.save_call()
        elif procedure and procedure.prompt_id == roll_id and not procedure.progress.roll:
            runner = ProcedureRunner(action, procedure)
            yield runner
            runner.save_progress()
        else:
            raise ActionRejectedError(
                "Too late to help: that roll has been made. See the log.", code="call_not_found"
            )


def roll_support(
    access: CrewAccess,
    *,
    roll: str,
    character_id: int,
    trait: str,
    typed: dice.TypedFaces = (),
    adjustments: Sequence[Adjustment] = (),
) -> None:
    with _begin_support_action(access, roll) as pending_roll:
        support.roll_support(
            pending_roll,
            pending_roll.action.state.get_character(character_id),
            trait,
            typed,
            adjustments,
        )


def amend_support(
    access: CrewAccess, *, roll: str, revision: int, throws: int, amendment: Amendment
) -> None:
    with _begin_support_action(access, roll) as pending_roll:
        support.amend_support(pending_roll, revision, throws, amendment)


def strike_support(access: CrewAccess, *, roll: str, revision: int) -> None:
    with _begin_support_action(access, roll) as pending_roll:
        support.strike_support(pending_roll, revision)
