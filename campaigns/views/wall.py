"""The wall (a read-only shared display), and the GM's page for its link."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaigns.actions import walls
from campaigns.http import addresses
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.errors import render_error
from campaigns.http.live_updates import render_live_page
from campaigns.http.page import ACTION_METHODS, PAGE_METHODS, handle_wrong_method
from campaigns.http.public_page import PublicPageContext
from campaigns.journal import notifications
from campaigns.models import Wall
from campaigns.presenters.qr_codes import render_qr_code
from campaigns.presenters.snapshot import render_event, select_result_events

EARLIER_EVENT_COUNT = 4


def show_wall(request: HttpRequest, token: str) -> HttpResponse:
    wall = Wall.objects.select_related("crew__campaign").filter(token=token).first()
    if wall is None:
        return render_error(
            request, 404, "This wall is closed", "Ask the GM for a new link.", code="wall_closed"
        )
    if request.method not in PAGE_METHODS:
        return handle_wrong_method(request, PAGE_METHODS, request.path)
    campaign, client_version = wall.crew.campaign, request.headers.get(notifications.AFTER_HEADER)
    if client_version == str(campaign.public_revision):
        # The negated wall ID stands in for a user ID in the per-account long polling limit.
        return HttpResponse(
            status=204, headers={notifications.UNCHANGED_HEADER: f"{campaign.pk} {-wall.pk}"}
        )
    page = PublicPageContext(wall)
    events = page.visible.events
    result_events = select_result_events([*filter(page.is_featured, events)])
    context = {
        "screen": page,
        "state": page.state,
        "result": [render_event(event, wall.crew_id) for event in result_events],
        "staged": result_events[0].action if result_events else None,
        "earlier": [event for event in events if event not in result_events][:EARLIER_EVENT_COUNT],
    }
    return render_live_page(request, "wall.html", context)


@crew_view(gm=True)
def show_wall_link(page: CrewPageContext) -> HttpResponse:
    wall = Wall.objects.filter(crew=page.access.crew_id).first()
    link = wall and addresses.build_shareable_url(page.request, reverse("wall", args=[wall.token]))
    return page.render(
        "crew/wall_link.html",
        link=link,
        code=link and render_qr_code(link),
        local_only=addresses.is_loopback(addresses.build_shareable_url(page.request, "/")),
    )


@crew_view(ACTION_METHODS, gm=True)
def open_wall(page: CrewPageContext) -> HttpResponse:
    walls.open_wall(page.access)
    return page.redirect_to("wall_link")


@crew_view(ACTION_METHODS, gm=True)
def close_wall(page: CrewPageContext) -> HttpResponse:
    walls.close_wall(page.access)
    return page.redirect_to("wall_link")
