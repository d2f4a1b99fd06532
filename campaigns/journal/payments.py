"""Books and logs the payment for a job."""

from campaigns.journal.action import Action
from campaigns.models import EventDetail, Job, Topic
from rules.formatting import format_platinum
from rules.receipts import Receipt


def book_job_payment(action: Action, job: Job, verb: str, receipt: Receipt) -> None:
    """Book `receipt.net` to the ship's cash, and log an event whose text starts with `verb`."""
    text = f"{verb} at {action.crew.world}: {job}"
    links = tuple((label, revision) for label, revision in job.rolls)
    detail = EventDetail(receipt=receipt, links=links)
    action.book_cash(job.kind, receipt.net, text)
    preposition = "for" if receipt.net >= 0 else "at a loss of"
    event = action.log_event(
        Topic.CASH, f"{text}, {preposition} {format_platinum(abs(receipt.net))}.", detail
    )
    action.update_row(
        job, paid_revision=event.revision, rolls=[*job.rolls, ["The receipt", event.revision]]
    )
