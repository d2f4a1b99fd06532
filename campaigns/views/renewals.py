from django.http import HttpResponse

from campaigns.actions import renewals
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS


@crew_view(ACTION_METHODS, gm=True)
def dismiss_renewal_notice(page: CrewPageContext) -> HttpResponse:
    renewals.dismiss_renewal_notice(page.access)
    return page.redirect_to(stay=True)
