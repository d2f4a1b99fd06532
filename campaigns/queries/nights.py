"""A crew's game nights, and the ship's log of each."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.journal.state import CrewState
from campaigns.models import Event, Night, Paragraph

MAX_PARAGRAPH_COUNT = 100
# A night's opening ends when either limit is passed.
OPENING_DURATION = timedelta(hours=1)
MAX_OPENING_ACTIONS = 8


def get_nights(crew_id: int) -> QuerySet[Night]:
    return Night.objects.filter(crew=crew_id).order_by("-number")


def get_paragraphs(night: Night) -> QuerySet[Paragraph]:
    return Paragraph.objects.filter(night=night).order_by("pk")


def find_night_needing_reset(state: CrewState, recent_events: Sequence[Event]) -> Night | None:
    """Return the newest night if it has just started and Bennies have not been reset for it.

    `recent_events` must contain only public events.
    """
    if state.procedure or all(
        character.bennies == character.bennies_at_reset for character in state.characters
    ):
        return None
    night = get_nights(state.crew.pk).first()
    if night is None or night.number == 1 or state.crew.bennies_reset >= night.first_revision:
        return None
    action_ids = {
        event.action for event in recent_events if event.crew_id and event.at >= night.began_at
    }
    return night if len(action_ids) <= MAX_OPENING_ACTIONS else None


def is_opening(night: Night) -> bool:
    return timezone.now() - night.began_at < OPENING_DURATION
