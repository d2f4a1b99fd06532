from django.http import Http404, HttpResponse

from campaigns.actions import business
from campaigns.forms import play
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import FORM_METHODS
from campaigns.queries import business_options, forecasts
from rules.business import LENDERS, SPENDS
from rules.damage import GRADES_BY_REPAIR


@crew_view(economy="business")
def compare_options(page: CrewPageContext) -> HttpResponse:
    options = business_options.list_options(page.state)
    survival_table = page.shows_odds and forecasts.build_survival_table(page.state, options)
    return page.render("crew/choices.html", choices=options, survival=survival_table)


@crew_view(FORM_METHODS, economy="business")
def choose_option(page: CrewPageContext, key: str) -> HttpResponse:
    if key not in SPENDS and key not in LENDERS:
        raise Http404
    option = business_options.build_option(page.state, key)
    form = play.BusinessOptionForm(page.post_data, key, option.resulting_state)
    if page.validate_form(form):
        if option.is_loan:
            business.take_loan(page.access, lender=key, name=form.cleaned_data["story"])
        else:
            business.spend_steps(page.access, spend_key=key, **form.cleaned_data)
        return page.redirect_to()
    return page.render_form(
        form,
        "crew/choice.html",
        title=option.name,
        button="Sign the loan" if option.is_loan else "Spend",
        back="choices",
        shows=["venture", "damage"] if key in GRADES_BY_REPAIR else ["venture"],
        choice=option,
        survival=page.shows_odds and forecasts.build_survival_table(page.state, [option]),
    )


@crew_view(FORM_METHODS, gm=True)
def give_new_ship(page: CrewPageContext) -> HttpResponse:
    form = play.ShipForm(page.post_data)
    if page.validate_form(form):
        business.give_new_ship(page.access, **form.cleaned_data)
        return page.redirect_to()
    return page.render_form(
        form,
        title="A new ship",
        intro="She starts with a fresh die and no upgrades, loans or work. All else stays.",
        button="Hand over the ship",
    )
