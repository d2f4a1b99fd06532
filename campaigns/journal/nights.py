"""Starts and extends a crew's game night as events are logged."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Subquery

from campaigns.models import Event, Night, Topic

# A longer gap between events ends a night, regardless of the time of day.
NIGHT_IDLE_TIMEOUT = timedelta(hours=6)
PLAY_TOPICS = (
    Topic.MONTH,
    Topic.SPEND,
    Topic.LOAN,
    Topic.DEALING,
    Topic.WORK,
    Topic.TRAVEL,
    Topic.CASH,
)
# Minimum count of free rolls, by two or more users, that starts a game night.
MIN_ROLL_COUNT = 5
MAX_PRECEDING_EVENTS = 100


def _is_play(event: Event) -> bool:
    resets_bennies = event.topic == Topic.SHEET and event.character_id is None
    return resets_bennies or (event.topic in PLAY_TOPICS and event.undoable)


def _list_preceding_events(first_event: Event, after_revision: int) -> list[Event]:
    """Return public events after `after_revision` and the last idle timeout, newest first."""
    public_events = Event.objects.filter(
        crew=first_event.crew_id,
        campaign=first_event.campaign_id,
        secret=False,
        revision__gt=after_revision,
    )
    candidates = public_events.exclude(topic=Topic.LOG).only(
        "revision", "action", "topic", "actor", "at"
    )
    events: list[Event] = []
    for event in candidates.order_by("-revision")[:MAX_PRECEDING_EVENTS]:
        if events and events[-1].at - event.at > NIGHT_IDLE_TIMEOUT:
            break
        events.append(event)
    return events


def _has_enough_rolls(events: Sequence[Event]) -> bool:
    actor_by_roll = {event.action: event.actor for event in events if event.topic == Topic.ROLL}
    return len(actor_by_roll) >= MIN_ROLL_COUNT and len({*actor_by_roll.values()}) > 1


def update_nights(events: Sequence[Event]) -> list[Night]:
    """Start or extend a night for one action's saved `events`. Return any night created."""
    # Secret events must not change anything that players can see.
    public_events = [
        event for event in events if event.crew_id and not event.secret and event.topic != Topic.LOG
    ]
    if not public_events:
        return []
    first_event, last_event = public_events[0], public_events[-1]
    nights = Night.objects.filter(crew=first_event.crew_id).order_by("-number")
    current_night = Night.objects.filter(
        pk=Subquery(nights.values("pk")[:1]), last_at__gte=first_event.at - NIGHT_IDLE_TIMEOUT
    )
    if current_night.update(last_revision=last_event.revision, last_at=last_event.at):
        return []
    has_play = any(map(_is_play, public_events))
    if not has_play and last_event.topic != Topic.ROLL:
        return []
    previous_number, previous_revision = nights.values_list("number", "last_revision").first() or (
        0,
        0,
    )
    preceding_events = _list_preceding_events(first_event, previous_revision)
    if not has_play and not _has_enough_rolls(preceding_events):
        return []
    night = Night(
        crew=first_event.crew,
        number=previous_number + 1,
        first_revision=min(first_event.revision, preceding_events[-1].revision),
        last_revision=last_event.revision,
        began_at=first_event.at,
        last_at=last_event.at,
    )
    night.save()
    return [night]
