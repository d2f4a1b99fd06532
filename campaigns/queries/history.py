"""Event queries. Secret events are excluded in SQL unless `gm` is true."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from campaigns.models import Crew, Event, Topic
from campaigns.queries.search import build_text_filter


def _get_events(campaign_id: int, *, gm: bool) -> QuerySet[Event]:
    events = Event.objects.filter(campaign=campaign_id)
    return events if gm else events.filter(secret=False)


def build_correction_subquery(campaign_id: int, *, gm: bool) -> Subquery:
    """Select the revision of a correction, not undone, of the outer row's `revision`."""
    corrections = _get_events(campaign_id, gm=gm).filter(
        corrects=OuterRef("revision"), undone_by=None
    )
    return Subquery(corrections.values("revision")[:1])


def get_visible_events(campaign_id: int, *, gm: bool) -> QuerySet[Event]:
    events = _get_events(campaign_id, gm=gm).defer("changes", "words")
    return events.annotate(corrected_by=build_correction_subquery(campaign_id, gm=gm))  # type: ignore[no-redef]


def list_recent_events(
    crew: Crew, *, gm: bool, limit: int, search_text: str = "", **filters: Any
) -> list[Event]:
    """Return up to `limit` of the crew's and campaign-wide events, newest first."""
    matches = get_visible_events(crew.campaign_id, gm=gm).filter(**filters).order_by("-revision")
    if search_text:
        matches = matches.filter(build_text_filter(search_text))
    # Two index scans, because one query with OR would sort every event.
    events = [*matches.filter(crew=crew)[:limit], *matches.filter(crew=None)[:limit]]
    return sorted(events, key=lambda event: -event.revision)[:limit]


def list_action_events(campaign_id: int, action_id: int, *, gm: bool) -> list[Event]:
    return list(
        get_visible_events(campaign_id, gm=gm).filter(action=action_id).order_by("revision")
    )


def get_latest_event_text(campaign_id: int, after_revision: int) -> str | None:
    """Return the text of the newest event after `after_revision`, even if it is secret."""
    events = _get_events(campaign_id, gm=True).filter(revision__gt=after_revision)
    return events.order_by("-revision").values_list("text", flat=True).first()


def _get_undo_stack(campaign_id: int, crew_id: int | None) -> QuerySet[Event]:
    """Return events that are not undone, newest first. A None `crew_id` means campaign-wide."""
    events = Event.objects.filter(crew=crew_id, campaign=campaign_id, undone_by=None)
    return events.order_by("-revision")


def get_next_undo(campaign_id: int, crew_id: int | None) -> Event | None:
    return _get_undo_stack(campaign_id, crew_id).filter(undoable=True).first()


def get_next_redo(campaign_id: int, crew_id: int | None) -> Event | None:
    """Return the newest undo that is not redone, unless an undoable action is newer."""
    next_undo = get_next_undo(campaign_id, crew_id)
    undos = _get_undo_stack(campaign_id, crew_id).filter(topic=Topic.UNDO)
    undo = undos.filter(revision__gt=next_undo.revision if next_undo else 0).first()
    return undo if undo and undo.parsed_detail.undoes else None


def get_latest_procedure_event(crew: Crew) -> Event | None:
    """Return the newest procedure, undo or redo event among the last 10 public events."""
    topics = (Topic.MONTH, Topic.DEALING, Topic.UNDO, Topic.REDO)
    return next(
        (event for event in list_recent_events(crew, gm=False, limit=10) if event.topic in topics),
        None,
    )
