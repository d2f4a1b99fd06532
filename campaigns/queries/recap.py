"""Builds a prose summary of a night or a month. It excludes secret events, even for a GM."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db.models import QuerySet

from campaigns.models import Crew, Event, JobStatus, Night, Note, Paragraph, Topic, World
from campaigns.models.ledger import ENTRY_KINDS
from campaigns.queries import history, nights
from campaigns.queries.last_game import find_last_game_night
from campaigns.queries.payments import UNLINKED_KIND, Payment, load_payments
from campaigns.queries.rolls import ROLL_TOPICS
from rules.dice import Outcome
from rules.formatting import format_platinum

# Separate limits, so that rolls cannot displace other events.
MAX_EVENT_COUNT = 1000
MAX_ROLL_COUNT = 2000
MAX_LINE_COUNT = 12
EXCLUDED_TOPICS = (
    *(Topic.DEALING, Topic.ROLL, Topic.CALL, Topic.SHEET),
    *(Topic.TABLE, Topic.LOG, Topic.UNDO, Topic.REDO),
)
VOYAGE, WORK, MONEY, BUSINESS, MONTH, OTHER, DICE = HEADINGS = (
    "Where the ship went",
    "Work",
    "Earned and lost",
    "Spends and loans",
    "How the month ended",
    "Other news",
    "The dice",
)


@dataclass(frozen=True)
class Recap:
    # Sentences by heading.
    sections: dict[str, list[str]]
    paragraphs: list[Paragraph] = field(default_factory=list)
    # Whether the period reached MAX_EVENT_COUNT events.
    is_truncated: bool = False


def _get_field_change(event: Event, model_name: str, field_name: str) -> Any:
    """Return [before, after] for the field, or None if `event` did not change it."""
    changes = (change["fields"] for change in event.changes if change["model"] == model_name)
    return next((fields[field_name] for fields in changes if field_name in fields), None)


def _format_with_lines(event: Event) -> str:
    lines = event.detail.get("lines")
    return f"{event.text} ({'; '.join(lines)})" if lines else event.text


def _describe_route(events: Sequence[Event]) -> Iterator[str]:
    flights: list[list[int]] = []
    bound_for = None
    for event in events:
        if event.topic != Topic.TRAVEL:
            continue
        if course := _get_field_change(event, "crew", "bound_for_id"):
            bound_for = course[1]
        if leg := _get_field_change(event, "crew", "world_id"):
            bound_for = None
            if not flights or flights[-1][-1] != leg[0]:
                flights.append([leg[0]])
            flights[-1].append(leg[1])
    world_ids = {world for flight in flights for world in flight} | {bound_for}
    names = dict(
        World._base_manager.filter(pk__in=filter(None, world_ids)).values_list("pk", "name")
    )
    for origin, *stops in flights:
        *stopovers, destination = (names[stop] for stop in stops)
        via_text = f", by way of {_join_names(stopovers)}" if stopovers else ""
        yield f"The ship flew from {names[origin]} to {destination}{via_text}."
    if bound_for:
        yield f"The ship {'then ' if flights else ''}set out for {names[bound_for]}."


def _join_names(names: Sequence[str]) -> str:
    if len(names) > MAX_LINE_COUNT:
        names = [*names[: MAX_LINE_COUNT - 1], f"{len(names) - MAX_LINE_COUNT + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _classify_event(event: Event) -> tuple[str, str] | None:
    """Return the heading and sentence for `event`, or None if the recap omits it."""
    detail = event.detail
    if detail.get("roll") or detail.get("dice"):
        return None
    match event.topic:
        case Topic.TRAVEL:
            if search_change := _get_field_change(event, "crew", "under_search"):
                return VOYAGE, event.text if search_change[1] else _format_with_lines(event)
            return None
        case Topic.WORK:
            status_change = _get_field_change(event, "job", "status")
            is_chance_find = event.text.startswith("A chance find")
            is_reported = is_chance_find or (
                status_change and status_change[1] not in (JobStatus.OFFERED, JobStatus.DECLINED)
            )
            return (WORK, event.text) if is_reported else None
        case Topic.CASH if detail.get("receipt"):
            return WORK, event.text
        case Topic.CASH:
            # An event with links only totals deliveries that are reported individually.
            return None if detail.get("links") else (MONEY, event.text)
        case Topic.SPEND | Topic.LOAN:
            return BUSINESS, event.text
        case Topic.MONTH:
            return (MONTH, event.text) if event.changes or detail.get("lines") else None
        case Topic.CONTACT:
            changes_favour = any(change["model"] == "favour" for change in event.changes)
            is_merge = _get_field_change(event, "contact", "void")
            return (OTHER, event.text) if changes_favour or is_merge else None
        case Topic.NOTE | Topic.CORRECTION:
            return OTHER, _format_with_lines(event)
    return OTHER, event.text


def _drop_superseded_acceptances(events: Sequence[Event]) -> list[Event]:
    """Remove the acceptance of each job that a later one of `events` closes."""
    kept_events = []
    closed_job_ids: set[int] = set()
    for event in reversed(events):
        status_by_job = {
            change["id"]: change["fields"]["status"][1]
            for change in event.changes
            if change["model"] == "job" and "status" in change["fields"]
        }
        accepted_job_ids = {
            job_id for job_id, status in status_by_job.items() if status == JobStatus.ABOARD
        }
        if not (event.topic == Topic.WORK and accepted_job_ids & closed_job_ids):
            kept_events.append(event)
        closed_job_ids |= status_by_job.keys() - accepted_job_ids
    return kept_events[::-1]


def _drop_discarded_notes(events: Sequence[Event]) -> list[Event]:
    note_id_by_revision = {
        event.revision: change["id"]
        for event in events
        for change in event.changes
        if event.topic == Topic.NOTE and change["model"] == "note"
    }
    active_note_ids = {
        None,
        *Note.objects.filter(pk__in=note_id_by_revision.values()).values_list("pk", flat=True),
    }
    return [event for event in events if note_id_by_revision.get(event.revision) in active_note_ids]


def _describe_payments(payments: Sequence[Payment]) -> Iterator[str]:
    earned: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for payment in payments:
        (character, kind), amount = payment.account, payment.totals[payment.account]
        # A correction of a payment is already in that payment's totals.
        is_duplicate = payment.event.corrects and kind != UNLINKED_KIND
        if amount and not (character or kind == "opening" or is_duplicate):
            (earned if amount > 0 else lost)[ENTRY_KINDS[kind].lower()] += abs(amount)
    for verb, amount_by_kind in (("took in", earned), ("paid out", lost)):
        if amount_by_kind:
            ranked = sorted(amount_by_kind.items(), key=lambda item: (-item[1], item[0]))
            breakdown = ", ".join(f"{kind} {format_platinum(amount)}" for kind, amount in ranked)
            details = breakdown if len(ranked) > 1 else ranked[0][0]
            yield f"The crew {verb} {format_platinum(amount_by_kind.total())} ({details})."
    if earned and lost:
        net = earned.total() - lost.total()
        net_text = (
            f"{format_platinum(abs(net))} {'better' if net > 0 else 'worse'} off" if net else "even"
        )
        yield f"That left it {net_text}."


def _describe_correction(event: Event, payments: Sequence[Payment]) -> str:
    if not event.corrected_by:
        return ""
    amounts = [
        payment.amount for payment in payments if payment.event == event and payment.is_corrected
    ]
    if len(amounts) != 1:
        return " (Corrected since.)"
    return f" (Corrected since: the payment is {format_platinum(amounts[0], sign=True)}.)"


def _describe_rolls(events: QuerySet[Event]) -> Iterator[str]:
    roll_events = events.exclude(topic__in={*Topic} - {*ROLL_TOPICS})
    rows = roll_events.values_list("action", "topic", "actor", "character__name", "detail")
    rolls: dict[str, tuple[Outcome, str]] = {}
    for action, topic, actor, character, detail in rows[:MAX_ROLL_COUNT]:
        # Skip NPC rolls, such as a buyer's.
        if (roll := detail.get("roll")) and (character or topic == Topic.ROLL):
            label, first_throw = roll["check"]["label"], roll["throws"][0]
            outcome = msgspec.convert(roll["verdicts"][roll["counts"]]["outcome"], Outcome)
            # A reroll's event repeats the first throw. Keep only the newest event of each roll.
            roll_key = (
                f"{action} {character} {label} {first_throw['trait']} {first_throw.get('wild')}"
            )
            rolls.setdefault(roll_key, (outcome, f"{character or actor}, {label}"))
    ranked = sorted(rolls.values(), key=lambda item: (not item[0].critical, item[0].total))
    index_by_title = {"Best roll": -1, "Worst roll": 0} if len(ranked) > 1 else {"The only roll": 0}
    for title, index in index_by_title.items() if ranked else ():
        outcome, description = ranked[index]
        yield f"{title}: {description}, with {outcome.total} ({outcome})."


def _build_recap(crew: Crew, paragraphs: list[Paragraph], **filters: Any) -> Recap:
    public_events = Event.objects.filter(
        crew=crew, campaign=crew.campaign_id, secret=False, undone_by=None, **filters
    ).order_by("-revision")
    story_events = public_events.exclude(topic__in=EXCLUDED_TOPICS).defer("words")
    corrected_by = history.build_correction_subquery(crew.campaign_id, gm=False)
    events = list(story_events.annotate(corrected_by=corrected_by)[:MAX_EVENT_COUNT])[::-1]  # type: ignore[no-redef]
    # Loading by event excludes undone payments and their reversals.
    payments = load_payments(crew.pk, events)
    sections = defaultdict(
        list, {VOYAGE: [*_describe_route(events)], MONEY: [*_describe_payments(payments)]}
    )
    for event in _drop_discarded_notes(_drop_superseded_acceptances(events)):
        if classification := _classify_event(event):
            heading, sentence = classification
            sections[heading].append(sentence + _describe_correction(event, payments))
    sections[DICE] = [*_describe_rolls(public_events)]
    for heading in (VOYAGE, WORK, MONEY, OTHER):
        if (overflow_count := len(sections[heading]) - MAX_LINE_COUNT) > 1:
            sections[heading][MAX_LINE_COUNT:] = [f"History has {overflow_count:,} more."]
    filled_sections = {heading: sections[heading] for heading in HEADINGS if sections[heading]}
    return Recap(filled_sections, paragraphs, is_truncated=len(events) == MAX_EVENT_COUNT)


def build_month_recap(crew: Crew, month: int) -> Recap:
    return _build_recap(crew, [], month=month)


def build_night_recap(crew: Crew, night: Night) -> Recap:
    paragraphs = list(nights.get_paragraphs(night)[: nights.MAX_PARAGRAPH_COUNT])
    return _build_recap(crew, paragraphs, revision__range=night.revision_range)


def build_last_game_recap(crew: Crew) -> tuple[Night | None, Recap]:
    night = find_last_game_night(crew)
    return night, build_night_recap(crew, night) if night else Recap({})
