"""Sends a webhook's next message. No transaction is open during the HTTP request."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from campaigns.discord import client, markup, outbox
from campaigns.discord.address import WebhookAddress
from campaigns.discord.client import DeliveryResult, DeliveryStatus
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action, normalize_search_text
from campaigns.journal.transactions import open_read_transaction, open_write_transaction
from campaigns.models import Crew, Membership, Outgoing, Ship, Topic, Webhook
from campaigns.queries.recap_markup import MAX_MESSAGE_LENGTH, count_utf16_units
from rules.errors import ActionRejectedError

# Much longer than `client.TIMEOUT`, so a lease expires only if its sender has crashed.
LEASE_DURATION = timedelta(seconds=60)
MAX_BACKOFF_SECONDS = 300
MAX_EXCERPT_LENGTH = 200
# A blank line stays with the line after it, because Discord rejects an empty message.
LINE_BREAK = re.compile(r"(?<=\S)\n")

logger = logging.getLogger(__name__)


@dataclass
class Batch:
    """The lines at the head of the queue that go in one request."""

    heading: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    rows: list[Outgoing] = field(default_factory=list)
    # The lines of the last row that this batch does not include.
    remainder: list[str] = field(default_factory=list)

    def build_content(self, *extra_lines: str) -> str:
        return "\n".join([*self.heading, *self.lines, *extra_lines])


def get_due_webhooks() -> QuerySet[Webhook]:
    now = timezone.now()
    has_work = (
        Q(read_revision__lt=F("crew__campaign__public_revision"))
        | Q(remind_at__lte=now)
        | Exists(Outgoing.objects.filter(webhook=OuterRef("pk")))
    )
    return Webhook.objects.filter(has_work, not_before__lte=now).exclude(address="")


def _acquire_lease(webhook_id: int) -> Webhook | None:
    """Lease the webhook by advancing `not_before`. Return None if it is unavailable."""
    now = timezone.now()
    with open_write_transaction():
        available_webhooks = Webhook.objects.filter(pk=webhook_id, not_before__lte=now).exclude(
            address=""
        )
        if available_webhooks.update(not_before=now + LEASE_DURATION):
            return Webhook.objects.select_related("crew").get(pk=webhook_id)
    return None


def _filter_leased(webhook: Webhook) -> QuerySet[Webhook]:
    """Return a queryset of `webhook` that is empty if it was deleted or its lease was lost."""
    return Webhook.objects.filter(pk=webhook.pk, not_before=webhook.not_before)


def _list_ready_messages(webhook: Webhook) -> list[Outgoing]:
    rows = webhook.queue.filter(revision__lte=webhook.read_revision)
    play_first = Case(When(kind=Outgoing.MessageKind.PLAY, then=0), default=1)
    return list(rows.order_by("revision", play_first, "pk")[: outbox.BATCH_SIZE])


def _fill_queue(webhook: Webhook, now: datetime) -> bool:
    """Enqueue new messages unless a full one is ready. Return False if the lease was lost."""
    if (
        sum(count_utf16_units(row.text) for row in _list_ready_messages(webhook))
        >= MAX_MESSAGE_LENGTH
    ):
        return True
    with open_read_transaction():
        rows = outbox.collect_messages(webhook, now)
    cursor_values = {
        name: getattr(webhook, name) for name in ("read_revision", "waits", "remind_at")
    }
    with open_write_transaction():
        if holds_lease := _filter_leased(webhook).update(**cursor_values):
            Outgoing.objects.bulk_create(rows)
    return bool(holds_lease)


def _build_batch(webhook: Webhook) -> Batch:
    """Return the rows that fit one message or, after a rejection, half of the rejected lines."""
    batch, rejected_count = Batch(), webhook.rejected_line_count
    line_limit = (rejected_count + 1) // 2 or MAX_MESSAGE_LENGTH
    for row in _list_ready_messages(webhook):
        # A last rejected line is retried without the heading, which may itself be the cause.
        if not batch.rows and row.kind == Outgoing.MessageKind.PLAY and rejected_count != 1:
            heading = _build_heading(webhook.crew)
            if count_utf16_units("\n".join([*heading, row.text])) <= MAX_MESSAGE_LENGTH:
                batch.heading = heading
        capacity = line_limit - len(batch.lines)
        if batch.rows and (
            not capacity or count_utf16_units(batch.build_content(row.text)) > MAX_MESSAGE_LENGTH
        ):
            break
        lines = LINE_BREAK.split(row.text.rstrip())
        batch.rows.append(row)
        batch.lines += lines[:capacity]
        batch.remainder = lines[capacity:]
    return batch


def _dequeue_batch(webhook: Webhook, batch: Batch) -> None:
    row_ids = [row.pk for row in batch.rows]
    if batch.remainder:
        webhook.queue.filter(pk=row_ids.pop()).update(text="\n".join(batch.remainder))
    webhook.queue.filter(pk__in=row_ids).delete()


def _format_excerpt(line: str) -> str:
    text = re.sub(r"\\(.)", r"\1", line.strip().removeprefix("> ").removeprefix("• "))
    return text if len(text) <= MAX_EXCERPT_LENGTH else f"{text[:MAX_EXCERPT_LENGTH]}…"


def _build_heading(crew: Crew) -> list[str]:
    """Return lines naming the ship if the campaign has other crews, which may share a channel."""
    if not Crew.objects.filter(campaign=crew.campaign_id, retired=False).exclude(pk=crew.pk):
        return []
    ship = Ship.objects.filter(crew=crew, lost=False).first()
    return [f"**{chunk}**" for chunk in markup.split_text(str(ship or crew))]


def _notify_gm(webhook: Webhook, text: str) -> None:
    """Log `text` as a secret event, which GMs see and Discord never receives."""
    gms = Membership.objects.filter(campaign=webhook.crew.campaign_id, is_gm=True)
    if gm := gms.select_related("user").first():
        with suppress(ActionRejectedError), begin_action(CrewAccess(gm, webhook.crew_id)) as action:
            event = action.log_event(Topic.TABLE, text, secret=True)
            event.actor, event.words = "Discord", normalize_search_text(text)


def _record_result(webhook: Webhook, result: DeliveryResult, batch: Batch) -> None:
    """Release the lease, schedule the next attempt, and update the queue from `result`."""
    now, status = timezone.now(), result.status
    needs_backoff = status is DeliveryStatus.FAILED or (
        status is DeliveryStatus.LIMITED and not result.wait_seconds
    )
    failure_count = webhook.failures + 1 if needs_backoff else 0
    delay_seconds = max(
        result.wait_seconds,
        min(2 ** min(failure_count - 1, 16), MAX_BACKOFF_SECONDS) if failure_count else 0,
    )
    is_dropped = status is DeliveryStatus.REJECTED and len(batch.lines) == 1 and not batch.heading
    rejected_count = webhook.rejected_line_count
    if status is DeliveryStatus.SENT:
        rejected_count = max(0, rejected_count - len(batch.lines))
    elif status is DeliveryStatus.REJECTED:
        rejected_count = 0 if is_dropped else len(batch.lines)
    with open_write_transaction():
        holds_lease = _filter_leased(webhook).update(
            not_before=now + timedelta(seconds=delay_seconds),
            failures=failure_count,
            rejected_line_count=rejected_count,
            trouble=result.error_message,
            delivered_at=now if status is DeliveryStatus.SENT else webhook.delivered_at,
            address="" if status is DeliveryStatus.GONE else webhook.address,
        )
        if status is DeliveryStatus.SENT or is_dropped:
            _dequeue_batch(webhook, batch)
        elif holds_lease and status is DeliveryStatus.GONE:
            webhook.queue.all().delete()
    if not holds_lease:
        return
    is_test = any(row.kind == Outgoing.MessageKind.TEST for row in batch.rows)
    if status is DeliveryStatus.GONE:
        _notify_gm(webhook, f"Sending to Discord has stopped. {result.error_message}")
    elif is_dropped:
        excerpt = _format_excerpt(batch.lines[0])
        _notify_gm(webhook, f"{result.error_message} This line was left out: “{excerpt}”")
    elif is_test and status is DeliveryStatus.SENT:
        _notify_gm(webhook, "The test reached Discord.")
    elif is_test and failure_count == 1:
        _notify_gm(
            webhook, f"The test has not arrived, and will be tried again. {result.error_message}"
        )


def send_next_batch(webhook_id: int) -> bool:
    """Send one batch. Return whether the caller should call again immediately."""
    webhook = _acquire_lease(webhook_id)
    if webhook is None:
        return False
    try:
        if not _fill_queue(webhook, timezone.now()):
            return False
        batch = _build_batch(webhook)
        if not batch.rows:
            with open_write_transaction():
                _filter_leased(webhook).update(not_before=timezone.now())
            return False
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            # Return the connection to the pool, so that a slow request cannot exhaust it.
            connection.close()
        result = client.post_message(
            WebhookAddress(webhook.address, webhook.thread), batch.build_content()
        )
    except Exception:
        logger.exception("Failed to build or post a message for webhook_id=%s", webhook_id)
        result, batch = (
            DeliveryResult(DeliveryStatus.FAILED, "The app met a fault. The host's log has it."),
            Batch(),
        )
    _record_result(webhook, result, batch)
    return (
        result.status in (DeliveryStatus.SENT, DeliveryStatus.REJECTED) and not result.wait_seconds
    )
