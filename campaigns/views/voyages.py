"""The world map and the voyage actions."""

from django.http import HttpResponse

from campaigns.actions import voyages
from campaigns.forms.voyages import CourseForm, FlightForm, PassDaysForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.queries.port_call import build_course, get_world_history


@crew_view(FORM_METHODS, economy="cash")
def choose_course(page: CrewPageContext) -> HttpResponse:
    if page.post_data is not None:
        data = page.parse_form(FlightForm)
        (voyages.depart_port if data.pop("do") == "depart" else voyages.fly_ship)(
            page.access, **data
        )
        return page.redirect_to()
    state, world_id = page.state, page.request.GET.get("world")
    world = next((candidate for candidate in state.worlds if str(candidate.pk) == world_id), None)
    return page.render(
        "crew/fly.html",
        chart=page.snapshot.world_map,
        course=world and build_course(state, world),
        past=world and get_world_history(state.crew, world),
    )


@crew_view(ACTION_METHODS, economy="cash")
def land_ship(page: CrewPageContext) -> HttpResponse:
    voyages.land_ship(page.access)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def divert_ship(page: CrewPageContext) -> HttpResponse:
    voyages.divert_ship(page.access, **page.parse_form(CourseForm))
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def pass_days(page: CrewPageContext) -> HttpResponse:
    voyages.pass_days(page.access, **page.parse_form(PassDaysForm))
    return page.redirect_to()
