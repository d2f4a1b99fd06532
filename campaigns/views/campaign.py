"""Campaign-wide pages: the menu, rules, settings and adding a crew."""

from django.http import HttpResponse

from campaigns.actions import campaigns
from campaigns.forms.campaigns import ArchiveForm, CrewForm
from campaigns.forms.rows import RowForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.errors import AccessDeniedError
from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models import Ship
from campaigns.presenters.jinja import build_url
from campaigns.queries import history, sheets
from rules.business import SWITCH_CHOICES

SETTING_FIELDS = (
    "name",
    "economy",
    "gm_decides_money",
    "players_land",
    "gm_types_dice",
    "show_odds",
    "helpers",
)


@crew_view()
def show_menu(page: CrewPageContext) -> HttpResponse:
    ships = Ship.objects.filter(crew__campaign=page.campaign, lost=False)
    other_ships = ships.exclude(crew=page.access.crew_id).order_by("crew")
    ship_rows = list(other_ships.values("name", "crew", "crew__name", "crew__retired"))
    return page.render("crew/menu.html", others=ship_rows)


@crew_view(FORM_METHODS)
def show_rules(page: CrewPageContext) -> HttpResponse:
    if page.post_data is not None and not page.is_gm:
        raise AccessDeniedError("Only the GM sets the switches.", code="gm_required")
    form = RowForm(page.post_data, page.campaign, *SWITCH_CHOICES)
    if page.validate_form(form):
        campaigns.change_settings(page.access, values=form.changed_values)
        return page.redirect_to("rules")
    return page.render_form(
        form, "crew/rules.html", back="rules", presets=sheets.get_presets(page.campaign)
    )


@crew_view(FORM_METHODS, gm=True)
def edit_settings(page: CrewPageContext) -> HttpResponse:
    form = RowForm(page.post_data, page.campaign, *SETTING_FIELDS)
    if page.validate_form(form):
        campaigns.change_settings(page.access, values=form.changed_values)
        return page.redirect_to()
    return page.render_form(
        form,
        "crew/settings.html",
        title="Settings",
        back="menu",
        next_to_undo=history.get_next_undo(page.campaign.pk, None),
    )


@crew_view(FORM_METHODS, gm=True)
def add_crew(page: CrewPageContext) -> HttpResponse:
    form = CrewForm(page.post_data)
    if page.validate_form(form):
        crew = campaigns.add_crew(page.access, crew=form.new_crew)
        return SuccessRedirect(build_url("bridge", crew.pk), f"{crew} joins the campaign.")
    return page.render_form(
        form,
        back="menu",
        title="Another crew",
        intro="Each crew keeps its own books and calendar. Members can watch every crew.",
        button="Launch the ship",
    )


@crew_view(ACTION_METHODS, gm=True)
def archive_campaign(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(ArchiveForm)
    campaigns.set_archived(page.access, **data)
    return page.redirect_to("settings")
