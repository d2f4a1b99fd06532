"""Records the state of a campaign that started on paper, without charging any costs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from campaigns.actions.jobs import require_tax_to_dodge
from campaigns.actions.prepared_jobs import assign_job_values
from campaigns.actions.voyages import leave_port
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.changes import describe_change
from campaigns.journal.contact_sync import sync_contacts
from campaigns.models import EventDetail, Job, JobStatus, Loan, Topic
from rules.business import validate_loan_terms
from rules.errors import ActionRejectedError
from rules.formatting import format_count, format_platinum

FieldValues = Mapping[str, Any]
LOAN_ROW_LABEL, JOB_ROW_LABEL = "Loan", "Job or lot"


@contextmanager
def _prefix_row_errors(action: Action, row_label: str, row_number: int) -> Iterator[None]:
    """Validate the rows saved in the block, and prefix a rejection with the row's label."""
    try:
        yield
        action.validate_saved_rows()
    except ActionRejectedError as error:
        raise ActionRejectedError(f"{row_label} {row_number}: {error}", code=error.code) from error


def _create_job_aboard(action: Action, terms: FieldValues) -> Job:
    job = Job(crew=action.crew, status=JobStatus.ABOARD, origin=action.crew.world)
    assign_job_values(job, terms)
    job.set_default_weeks(action.campaign)
    job.in_port = job.origin == action.crew.port and not job.recovered
    require_tax_to_dodge(job)
    action.save_row(job)
    if job.berths:
        action.state.space.require_passengers_housed()
    return job


def set_opening_state(
    access: CrewAccess,
    *,
    values: FieldValues,
    loans: Sequence[FieldValues] = (),
    work: Sequence[FieldValues] = (),
    purses: Mapping[int, int] = {},
) -> None:
    """Apply `values` (crew fields, `upgrades` and `cash`), and add `loans` and `work` (jobs).

    `purses` maps character ids to balances. Empty rows are skipped but counted, so that row numbers
    in errors match the form.
    """
    with begin_action(access) as action:
        action.require_gm("move a campaign in")
        state, crew, fields = action.state, action.crew, dict(values)
        state.require_no_procedure()
        upgrades, cash = fields.pop("upgrades", state.ship.upgrades), fields.pop("cash", crew.cash)
        if "day" in fields:
            fields.setdefault("month_began", fields["day"])
        lines = leave_port(action) if fields.get("world", crew.world) != crew.world else []
        lines += [
            *describe_change(crew, action.update_row(crew, **fields)).values(),
            *describe_change(state.ship, action.update_row(state.ship, upgrades=upgrades)).values(),
        ]
        if cash != crew.cash:
            lines.append(f"Cash: {format_platinum(crew.cash)} → {format_platinum(cash)}")
            action.book_cash("opening", cash - crew.cash, "Brought forward")
        for character in map(state.get_character, purses):
            if delta := purses[character.pk] - character.purse:
                action.book_purse(character, "opening", delta, "Brought forward")
                old_balance, new_balance = (
                    format_platinum(character.purse),
                    format_platinum(character.purse + delta),
                )
                lines.append(f"{character}'s purse: {old_balance} → {new_balance}")
        new_loans = []
        for row_number, terms in enumerate(loans, 1):
            if terms:
                with _prefix_row_errors(action, LOAN_ROW_LABEL, row_number):
                    new_loans.append(Loan(crew=crew, **terms))
                    action.save_row(new_loans[-1])
                    validate_loan_terms(new_loans[-1].terms)
                    sync_contacts(action, new_loans[-1])
        for row_number, terms in enumerate(work, 1):
            if terms:
                with _prefix_row_errors(action, JOB_ROW_LABEL, row_number):
                    lines.append(f"Aboard: {_create_job_aboard(action, terms)}")
        if not (lines or new_loans):
            raise ActionRejectedError("Nothing here differs from the books.", code="no_change")
        action.log_event(
            Topic.CORRECTION, "The books are brought up to date.", EventDetail(lines=tuple(lines))
        )
        for loan in new_loans:
            remaining_text = format_count(loan.repayments, "month")
            action.log_event(Topic.LOAN, f"{loan} is brought forward, with {remaining_text} left.")
