from typing import Any

from django.http import HttpResponse

from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.queries import charts, forecasts
from rules.business import STEPS


@crew_view()
def show_charts(page: CrewPageContext) -> HttpResponse:
    crew, campaign = page.state.crew, page.campaign
    data: dict[str, Any] = {"ladder": {step: die for die, step in STEPS.items()}}
    if campaign.uses_business:
        data["die"] = charts.build_die_series(crew)
        if page.shows_odds and (forecast := forecasts.forecast_current_state(page.state)):
            data["fan"] = charts.build_forecast_series(forecast)
    if campaign.uses_cash:
        data.update(cash=charts.build_cash_series(crew), earnings=charts.sum_earnings_by_kind(crew))
    return page.render("crew/charts.html", data=data)
