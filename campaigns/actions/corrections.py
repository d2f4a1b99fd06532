"""GM corrections. Each changes the current state and logs a reason; history is not replayed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from campaigns.actions.jobs import require_tax_to_dodge
from campaigns.actions.procedures import begin_procedure_action
from campaigns.actions.voyages import leave_port, shift_voyage_dates
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.changes import describe_change
from campaigns.journal.contact_sync import sync_contacts
from campaigns.models import (
    Character,
    Crew,
    EventDetail,
    Job,
    JobStatus,
    JournaledModel,
    Loan,
    Topic,
    World,
)
from campaigns.models.history import ShareOut
from campaigns.queries import history
from rules.business import validate_loan_terms
from rules.dice import Outcome
from rules.errors import ActionRejectedError
from rules.formatting import format_count
from rules.procedure import PromptAnswer

PAID_STATUSES = (JobStatus.DELIVERED, JobStatus.SOLD)
EDITABLE_AFTER_PAYMENT = {"title", "client"}


@dataclass(frozen=True)
class Reason:
    text: str
    # The revision of the event being corrected.
    corrects: int | None = None


def log_correction(
    action: Action,
    text: str,
    lines: Iterable[str],
    reason: Reason,
    *,
    share_out: ShareOut | None = None,
    **event_options: bool,
) -> None:
    if not reason.text:
        raise ActionRejectedError("Give a reason. The table will see it.", code="reason_required")
    links: tuple[tuple[str, int], ...] = ()
    if reason.corrects:
        events = history.get_visible_events(action.campaign.pk, gm=True)
        if not events.filter(revision=reason.corrects).exists():
            raise ActionRejectedError(
                f"The log has no entry {reason.corrects}.", code="event_not_found"
            )
        links = (("The original", reason.corrects),)
    detail = EventDetail(lines=(*lines, f"Reason: {reason.text}"), links=links, share_out=share_out)
    action.log_event(Topic.CORRECTION, text, detail, **event_options).corrects = reason.corrects  # type: ignore[arg-type]


def _validate_job_correction(job: Job, changed_fields: Iterable[str], old_status: str) -> None:
    if old_status in PAID_STATUSES and not set(changed_fields) <= EDITABLE_AFTER_PAYMENT:
        raise ActionRejectedError(
            "This has been paid. Correct the cash with a new entry at the GM's desk.",
            code="job_paid",
        )
    if job.status != old_status and {job.status, old_status} & {*PAID_STATUSES, JobStatus.PREPARED}:
        raise ActionRejectedError(
            "Offering, delivering and selling happen on the bridge, not here.",
            code="status_not_editable",
        )
    if job.status != JobStatus.PREPARED and {"dodges_tax", "origin_id", "destination_id"} & {
        *changed_fields
    }:
        require_tax_to_dodge(job)


def correct_row(
    access: CrewAccess, *, row: JournaledModel, values: Mapping[str, Any], reason: Reason
) -> None:
    """Apply `values` from the admin site to `row`, and log the correction."""
    with begin_action(access) as action:
        action.require_gm("make corrections")
        row = action.crew if isinstance(row, Crew) else row.load_with_relations(row.pk)
        if not isinstance(row, Character | World):
            action.state.require_no_procedure()
        old_space, old_status = action.state.space, getattr(row, "status", "")
        changes_world = isinstance(row, Crew) and values.get("world", row.world) != row.world
        old_terms = row.terms if isinstance(row, Loan) else None
        change = action.update_row(row, **values)
        lines = describe_change(row, change)
        departure_lines = leave_port(action) if changes_world else []
        shift_voyage_dates(action)
        if not lines:
            raise ActionRejectedError("Nothing was changed.", code="no_change")
        if isinstance(row, Loan):
            validate_loan_terms(row.terms, old_terms)
        if isinstance(row, Job):
            _validate_job_correction(row, lines, old_status)
        sync_contacts(action, row, change)
        new_space = action.state.space
        reduces_free_berths = (
            new_space.passengers - new_space.berths > old_space.passengers - old_space.berths
        )
        if reduces_free_berths and not isinstance(row, Character):
            new_space.require_passengers_housed()
        secret, campaign_wide = old_status == JobStatus.PREPARED, isinstance(row, World)
        log_correction(
            action,
            f"Correction: {row}.",
            [*lines.values(), *departure_lines],
            reason,
            secret=secret,
            campaign_wide=campaign_wide,
        )


def _adjust_crew(action: Action, text: str, reason: Reason, **values: object) -> None:
    action.require_gm("make corrections")
    action.state.require_no_procedure()
    lines = describe_change(action.crew, action.update_row(action.crew, **values))
    if not lines:
        raise ActionRejectedError("That is how things stand already.", code="no_change")
    shift_voyage_dates(action)
    log_correction(action, text, lines.values(), reason)


def set_die(access: CrewAccess, *, die: str, reason: Reason) -> None:
    with begin_action(access) as action:
        action.state.require_business_economy()
        _adjust_crew(action, f"The GM sets the die to {die}.", reason, die=die)


def move_date(access: CrewAccess, *, days: int, reason: Reason) -> None:
    """Add `days`, which may be negative, to the crew's date."""
    with begin_action(access) as action:
        action.state.require_cash_economy()
        crew, day, duration_text = (
            action.crew,
            action.crew.day + days,
            format_count(abs(days), "day"),
        )
        if day < 1:
            raise ActionRejectedError(
                f"This is day {crew.day}, so going back {duration_text} would reach day {day}, "
                "but the calendar starts at day 1.",
                code="day_out_of_range",
            )
        text = (
            f"The GM lets {duration_text} pass."
            if days > 0
            else f"The GM moves the date back {duration_text}."
        )
        _adjust_crew(action, text, reason, day=day, month_began=min(day, crew.month_began))


def grant_search(access: CrewAccess, *, reason: Reason) -> None:
    with begin_action(access) as action:
        action.state.require_cash_economy()
        if not action.crew.port:
            raise ActionRejectedError(
                "The ship is under way. Grant another search once it has landed.",
                code="ship_under_way",
            )
        text = "The GM grants another search for work."
        _adjust_crew(action, text, reason, searches=action.crew.searches + 1)


def overrule_roll(
    access: CrewAccess, *, question_number: int, outcome: Outcome, reason: Reason
) -> None:
    with begin_procedure_action(access, question_number) as runner:
        runner.action.require_gm("overrule a result")
        roll = runner.get_waiting_roll()
        log_correction(
            runner.action, "The GM overrules the roll.", [f"{roll.outcome} → {outcome}"], reason
        )
        new_outcome = replace(outcome, total=roll.outcome.total)
        runner.submit_answer(PromptAnswer(outcome=new_outcome), is_typed=roll.throws[-1].typed)
