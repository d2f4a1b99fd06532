"""Builds a webhook's outgoing messages from new public events and pending roll reminders."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db.models import Q

from campaigns.discord import markup
from campaigns.journal.state import CrewState
from campaigns.models import Event, JobStatus, LedgerEntry, Outgoing, PurseEntry, Topic, Webhook
from campaigns.procedures.prompts import OpenPrompt, get_open_prompt
from campaigns.queries import history

BATCH_SIZE = 200
REMINDER_DELAY = timedelta(minutes=1)
FINANCE_TOPICS = (Topic.SPEND, Topic.LOAN, Topic.CASH)
BOOKED_JOB_STATUSES = set(JobStatus) - {JobStatus.PREPARED, JobStatus.OFFERED, JobStatus.DECLINED}


def _list_undone_events(event: Event) -> Sequence[Event]:
    """Return the public events of the action that the undo or redo `event` targets."""
    public_events = history.get_visible_events(event.campaign_id, gm=False).defer(None)
    undo_event: Event | None = event
    if event.topic == Topic.REDO:
        undo_events = public_events.filter(
            crew=event.crew_id, topic=Topic.UNDO, undone_by=event.revision
        )
        undo_event = undo_events.order_by("-revision").first()
    return (
        list(public_events.filter(action=undo_event.parsed_detail.undoes))
        if undo_event and undo_event.parsed_detail.undoes
        else []
    )


def is_financial_event(event: Event) -> bool:
    if event.topic in (Topic.UNDO, Topic.REDO):
        return any(map(is_financial_event, _list_undone_events(event)))
    if event.die_after or event.topic in FINANCE_TOPICS:
        return True
    if event.topic == Topic.MONTH and not (event.parsed_detail.roll or event.parsed_detail.dice):
        return bool(event.changes or event.parsed_detail.lines)
    for change in event.parsed_changes:
        status = change.fields.get("status", (None, None))[1]
        if change.model == "loan" or (change.model == "job" and status in BOOKED_JOB_STATUSES):
            return True
    entry_filter = {"crew": event.crew_id, "revision": event.revision}
    return any(model.objects.filter(**entry_filter).exists() for model in (LedgerEntry, PurseEntry))


def _read_new_events(webhook: Webhook, state: CrewState) -> list[Event]:
    """Return the next batch of unsent events, and advance `webhook.read_revision` in memory."""
    latest_revision = state.campaign.public_revision
    crew_filter = Q(crew=state.crew)
    # If crews share a channel, the oldest unfiltered webhook sends campaign-wide events.
    channel_webhooks = Webhook.objects.filter(
        crew__campaign=state.campaign, address=webhook.address, thread=webhook.thread
    )
    if not channel_webhooks.filter(pk__lt=webhook.pk, books_only=False).exists():
        crew_filter |= Q(crew=None)
    public_events = history.get_visible_events(state.campaign.pk, gm=False).defer(None)
    unread_events = public_events.filter(
        crew_filter, revision__gt=webhook.read_revision, revision__lte=latest_revision
    )
    events = list(unread_events.order_by("revision")[:BATCH_SIZE])
    webhook.read_revision = events[-1].revision if len(events) == BATCH_SIZE else latest_revision
    return [event for event in events if not webhook.books_only or is_financial_event(event)]


def _list_waiting_rolls(state: CrewState) -> Iterator[tuple[str, str]]:
    """Yield a stable key and a reminder text for each roll that is waiting for a player."""
    if state.campaign.archived or state.crew.retired:
        return
    prompt = get_open_prompt(state)
    if state.procedure and isinstance(prompt, OpenPrompt):
        character = prompt.roller or next((roller.character for roller in prompt.rollers), None)
        if character and character.player_id:
            next_step = "keep the result or reroll" if prompt.roll else "roll"
            yield (
                f"{state.procedure.prompt_id} {next_step}",
                f"Waiting for {character} to {next_step}: {prompt.label}.",
            )
    for call in state.calls:
        if (character := state.get_character(call.character_id)).player_id:
            yield f"call {call.pk}", f"Waiting for {character} to roll: {call.trait}."


def _collect_reminders(webhook: Webhook, state: CrewState, now: datetime) -> list[str]:
    """Return the due reminders, and update `webhook.waits` and `webhook.remind_at` in memory.

    `waits` maps each key to its due timestamp, or to None once its reminder has been queued.
    """
    texts_by_key = {} if webhook.books_only else dict(_list_waiting_rolls(state))
    default_due_time = (now + REMINDER_DELAY).timestamp()
    due_times = {key: webhook.waits.get(key, default_due_time) for key in texts_by_key}
    due_keys = [
        key for key, due_time in due_times.items() if due_time and due_time <= now.timestamp()
    ]
    webhook.waits = due_times | dict.fromkeys(due_keys)
    next_due_time = min(filter(None, webhook.waits.values()), default=None)
    webhook.remind_at = datetime.fromtimestamp(next_due_time, now.tzinfo) if next_due_time else None
    return [f"⏳ {chunk}" for key in due_keys for chunk in markup.split_text(texts_by_key[key])]


def collect_messages(webhook: Webhook, now: datetime) -> list[Outgoing]:
    """Return unsaved rows. The caller must save them and `webhook` in one transaction."""
    state = CrewState.load(webhook.crew_id)
    messages = [
        (event.revision, block)
        for event in _read_new_events(webhook, state)
        for block in markup.format_event(event)
    ]
    if webhook.read_revision == state.campaign.public_revision:
        messages += [
            (webhook.read_revision, line) for line in _collect_reminders(webhook, state, now)
        ]
    return [Outgoing(webhook=webhook, revision=revision, text=text) for revision, text in messages]
