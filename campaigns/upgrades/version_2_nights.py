"""Derives game nights from version 1 events, using version 2's rule."""

from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import timedelta

from campaigns.upgrades.rows import Row

NIGHT_IDLE_TIMEOUT = timedelta(hours=6)
PLAY_TOPICS = ("month", "spend", "loan", "dealing", "work", "travel", "cash")
MIN_ROLL_COUNT = 5
MAX_PRECEDING_EVENTS = 100


def _starts_night(event: Row, recent_events: Iterable[Row]) -> bool:
    if event["topic"] == "roll":
        actor_by_roll = {
            recent_event["action"]: recent_event["actor"]
            for recent_event in recent_events
            if recent_event["topic"] == "roll"
        }
        return len(actor_by_roll) >= MIN_ROLL_COUNT and len({*actor_by_roll.values()}) > 1
    resets_bennies = event["topic"] == "sheet" and event["character_id"] is None
    return resets_bennies or (event["topic"] in PLAY_TOPICS and event["undoable"])


def derive_nights(events: Iterable[Row]) -> list[Row]:
    """Return night rows for `events`, which must be oldest first within each crew."""
    nights: list[Row] = []
    latest_night_by_crew: dict[int, Row] = {}
    recent_events_by_crew: defaultdict[int, deque[Row]] = defaultdict(
        lambda: deque(maxlen=MAX_PRECEDING_EVENTS)
    )
    for event in events:
        crew_id, timestamp = event["crew_id"], event["at"]
        if crew_id is None or event["secret"]:
            continue
        night, recent_events = latest_night_by_crew.get(crew_id), recent_events_by_crew[crew_id]
        end_values = {"last_revision": event["revision"], "last_at": timestamp}
        if night and timestamp - night["last_at"] <= NIGHT_IDLE_TIMEOUT:
            night.update(end_values)
            continue
        if recent_events and timestamp - recent_events[-1]["at"] > NIGHT_IDLE_TIMEOUT:
            recent_events.clear()
        recent_events.append(event)
        if _starts_night(event, recent_events):
            number = night["number"] + 1 if night else 1
            start_values = {"first_revision": recent_events[0]["revision"], "began_at": timestamp}
            latest_night_by_crew[crew_id] = {
                "crew_id": crew_id,
                "number": number,
                "title": "",
                **start_values,
                **end_values,
            }
            nights.append(latest_night_by_crew[crew_id])
            latest_night_by_crew[crew_id]["id"] = len(nights)
            recent_events.clear()
    return nights
