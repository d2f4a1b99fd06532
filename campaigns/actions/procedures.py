"""Actions on a procedure: start, roll, amend, keep, and record losses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from campaigns.actions import jobs
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import EventDetail, JobStatus, Topic
from campaigns.procedures.amendments import Amendment
from campaigns.procedures.registry import PROCEDURE_KINDS, build_procedure
from campaigns.procedures.runner import ProcedureRunner, RollAttempt
from campaigns.queries import history
from rules.errors import ActionRejectedError
from rules.procedure import (
    LossPrompt,
    PromptAnswer,
)

# "roll" throws the dice, "help" requests Support, and "prepare" only stores adjustments.
AttemptPurpose = Literal["roll", "help", "prepare"]


def require_question_number(action: Action, question_number: int) -> None:
    """Reject a stale request: `question_number` increments whenever a procedure changes."""
    if question_number != action.crew.question_number:
        latest_event = history.get_latest_procedure_event(action.crew)
        suffix = (
            f" {latest_event.actor} got there first. {latest_event.text}" if latest_event else ""
        )
        raise ActionRejectedError(
            f"Nothing was done, because the roll has moved on.{suffix}", code="question_changed"
        )


@contextmanager
def begin_procedure_action(
    access: CrewAccess, question_number: int, fallback_text: str = ""
) -> Iterator[ProcedureRunner]:
    with begin_action(access) as action:
        require_question_number(action, question_number)
        if action.state.procedure is None:
            raise ActionRejectedError("No roll is under way.", code="no_procedure")
        runner = ProcedureRunner(action, action.state.procedure)
        yield runner
        runner.save_progress(fallback_text)


def _dispatch_attempt(
    runner: ProcedureRunner, attempt: RollAttempt, purpose: AttemptPurpose
) -> None:
    if purpose == "roll":
        runner.roll_dice(attempt)
    elif purpose == "help":
        runner.request_support(attempt)
    elif descriptions := runner.store_adjustments(attempt):
        runner.store_roller(attempt)
        runner.log_event(
            f"{runner.label}: {runner.action.access.name} {' and '.join(descriptions)}.",
            EventDetail(),
        )
    else:
        raise ActionRejectedError("That changes nothing on this roll.", code="no_change")


def start_procedure(
    access: CrewAccess,
    *,
    kind: str,
    question_number: int,
    attempt: RollAttempt,
    job_id: int | None = None,
    purpose: AttemptPurpose = "roll",
    terms: Mapping[str, Any] = {},
) -> None:
    """Start a `kind` procedure. First apply `terms`, such as the buyer's die, to the job."""
    procedure_kind = PROCEDURE_KINDS[kind]
    with begin_action(access) as action:
        if procedure_kind.gm_only:
            action.require_gm(f"call a {procedure_kind.title.lower()}")
        if procedure_kind.is_money_decision:
            action.require_money_permission()
        require_question_number(action, question_number)
        if terms:
            jobs.apply_terms(action, action.state.get_job(job_id, JobStatus.ABOARD), terms)
        procedure = build_procedure(action.state, kind, job_id)
        procedure.action = action.id
        runner = ProcedureRunner(action, procedure)
        _dispatch_attempt(runner, attempt, purpose)
        runner.save_progress()


def roll_dice(
    access: CrewAccess,
    *,
    question_number: int,
    attempt: RollAttempt,
    purpose: AttemptPurpose = "roll",
) -> None:
    with begin_procedure_action(access, question_number) as runner:
        _dispatch_attempt(runner, attempt, purpose)


def amend_roll(access: CrewAccess, *, question_number: int, amendment: Amendment) -> None:
    with begin_procedure_action(access, question_number) as runner:
        runner.amend_roll(amendment)


def keep_result(access: CrewAccess, *, question_number: int) -> None:
    with begin_procedure_action(
        access, question_number, "The result is kept, and the other side rolls."
    ) as runner:
        runner.keep_result()


def record_losses(
    access: CrewAccess,
    *,
    question_number: int,
    upgrades: Sequence[int] = (),
    characters: Sequence[int] = (),
    story: str = "",
) -> None:
    """Answer a `LossPrompt`. `upgrades` are indexes in `ship.upgrades`; `characters` are ids."""
    with begin_procedure_action(access, question_number) as runner:
        action, ship = runner.action, runner.action.state.ship
        action.require_gm("say what was lost")
        if not isinstance(runner.prompt, LossPrompt):
            raise ActionRejectedError("Nothing is being lost just now.", code="no_pending_loss")
        lost_characters = [action.state.get_character(character_id) for character_id in characters]
        lines = [f"Lost: {name}" for index, name in enumerate(ship.upgrades) if index in upgrades]
        lines += [f"Struck from the crew: {character}" for character in lost_characters]
        kept_upgrades = [name for index, name in enumerate(ship.upgrades) if index not in upgrades]
        action.update_row(ship, upgrades=kept_upgrades)
        for character in lost_characters:
            action.update_row(character, aboard=False)
        text = f"The lender collects: {story}" if story else "The lender collects."
        action.log_event(
            Topic.LOAN, text, EventDetail(lines=tuple(lines) or ("No upgrade or crew was struck",))
        )
        runner.submit_answer(PromptAnswer(), is_typed=False)
