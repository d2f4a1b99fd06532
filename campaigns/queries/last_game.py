"""Finds the last real game, skipping later nights that contain only bookkeeping."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from campaigns.journal.nights import MIN_ROLL_COUNT, PLAY_TOPICS
from campaigns.models import Crew, Event, LedgerEntry, Night, Paragraph, Topic
from campaigns.queries import nights

MAX_NIGHTS = 30
MAX_EVENTS = 300
GAME_RANK = 4


def _rank_night(events: Sequence[Event]) -> int:
    """Return GAME_RANK, or 3 for one play action, 2 for ledger entries, 1 for other events."""
    # A delivery counts as play, although its topic is CASH.
    play_events = [
        event for event in events if event.topic != Topic.CASH or vars(event)["has_receipt"]
    ]
    action_count = len({event.action for event in play_events})
    play_count = len({event.action for event in play_events if event.undoable})
    has_month_end = any(event.topic == Topic.MONTH for event in events)
    if has_month_end or play_count > 1 or action_count >= MIN_ROLL_COUNT:
        return GAME_RANK
    if play_count:
        return 3
    return 2 if any(vars(event)["has_entry"] for event in events) else int(bool(events))


def find_last_game_night(crew: Crew) -> Night | None:
    """Return the newest recent night of the highest rank. A paragraph gives it GAME_RANK."""
    recent_nights = list(nights.get_nights(crew.pk)[:MAX_NIGHTS])
    if not recent_nights:
        return None
    entries = LedgerEntry.objects.filter(crew=crew, revision=OuterRef("revision"))
    events = list(
        Event.objects.filter(
            crew=crew,
            campaign=crew.campaign_id,
            revision__range=(recent_nights[-1].first_revision, recent_nights[0].last_revision),
            secret=False,
            undone_by=None,
        )
        .exclude(topic__in={*Topic} - {*PLAY_TOPICS, Topic.ROLL})
        .annotate(has_receipt=Q(detail__has_key="receipt"), has_entry=Exists(entries))
        .only("revision", "action", "topic", "undoable")
        .order_by("-revision")[:MAX_EVENTS]
    )
    narrated_night_ids = set(
        Paragraph.objects.filter(night__in=recent_nights).values_list("night", flat=True)
    )

    def get_rank(night: Night) -> int:
        first_revision, last_revision = night.revision_range
        night_events = [
            event for event in events if first_revision <= event.revision <= last_revision
        ]
        return GAME_RANK if night.pk in narrated_night_ids else _rank_night(night_events)

    return max(recent_nights, key=get_rank)
