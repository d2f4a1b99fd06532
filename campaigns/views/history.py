from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.forms.history import HistoryFilterForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.pagination import PAGE_SIZE, build_older_page_url
from campaigns.models import Topic
from campaigns.queries import history
from campaigns.queries.rolls import get_open_roll


@crew_view()
def list_events(page: CrewPageContext) -> HttpResponse:
    unused_topics = {
        "business": (Topic.DEALING, Topic.WORK, Topic.TRAVEL, Topic.CASH),
        "cash": (Topic.SPEND, Topic.LOAN),
    }
    topics = [topic for topic in Topic if topic not in unused_topics.get(page.campaign.economy, ())]
    form = HistoryFilterForm(page.request.GET, topics, page.access.crew_id)
    events = []
    if form.is_valid():
        crew = page.state.crew
        events = history.list_recent_events(
            crew, gm=page.is_gm, limit=PAGE_SIZE + 1, **form.get_filters()
        )
    older_page_url = (
        build_older_page_url(page, events[-2].revision) if len(events) > PAGE_SIZE else ""
    )
    return page.render(
        "crew/history.html", form=form, events=events[:PAGE_SIZE], older=older_page_url
    )


@crew_view()
def show_event(page: CrewPageContext, revision: int) -> HttpResponse:
    event = get_object_or_404(
        history.get_visible_events(page.campaign.pk, gm=page.is_gm), revision=revision
    )
    events = history.list_action_events(page.campaign.pk, event.action, gm=page.is_gm)
    visible_events = history.get_visible_events(page.campaign.pk, gm=page.is_gm)
    corrections = visible_events.filter(
        corrects__in=[related_event.revision for related_event in events], undone_by=None
    )
    open_roll = get_open_roll(page.state, event.action, gm=page.is_gm)
    next_undo = None
    if page.is_gm and event.crew_id in (None, page.access.crew_id):
        next_undo = history.get_next_undo(page.campaign.pk, event.crew_id)
    return page.render(
        "crew/event.html",
        event=event,
        open_roll=open_roll
        if open_roll and page.can_act and open_roll.is_editable_by(page.access)
        else None,
        events=events,
        corrections=sorted(corrections, key=lambda related_event: related_event.revision),
        undoable=next_undo if next_undo and next_undo.action == event.action else None,
    )
