"""The Dice page, and rolls outside a procedure."""

from django.http import HttpResponse

from campaigns.actions import calls, free_rolls
from campaigns.forms.rolls import AmendForm, SkillForm, TrayForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.idempotency import get_first_error, get_first_error_code
from campaigns.http.page import ACTION_METHODS
from campaigns.models import Character
from campaigns.queries import rolls
from rules.dice import Check
from rules.effects import TraitRollRequest, build_tray_request
from rules.errors import ActionRejectedError


@crew_view()
def show_dice(page: CrewPageContext) -> HttpResponse:
    return page.render(
        "crew/dice.html", open_rolls=page.list_open_rolls(), traits=page.state.traits
    )


def _build_preview(page: CrewPageContext) -> tuple[Check | None, Character | None]:
    query, state = page.request.GET, page.state
    form = TrayForm(query) if "expression" in query else SkillForm(query)
    if not form.is_valid():
        raise ActionRejectedError(
            get_first_error(form) if query.get("expression") else "",
            code=get_first_error_code(form),
        )
    data = form.cleaned_data
    if data["character"] is None:
        return data["roll"] if isinstance(data["roll"], Check) else None, None
    character = state.get_character(data["character"])
    roll_request = (
        build_tray_request(character.sheet, data["roll"])
        if "roll" in data
        else TraitRollRequest(data["skill"])
    )
    return rolls.build_free_check(state, character, roll_request, data["choices"]), character


@crew_view()
def preview_roll(page: CrewPageContext) -> HttpResponse:
    """Render the dice, modifiers and odds of the roll in the query string, without rolling."""
    try:
        check, character = _build_preview(page)
    except ActionRejectedError as error:
        return page.render("crew/dice_odds.html", check=None, problem=error)
    has_benny = bool(character and character.bennies)
    return page.render("crew/dice_odds.html", check=check, benny=has_benny, problem="")


@crew_view(ACTION_METHODS)
def roll_from_sheet(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(SkillForm)
    roll_arguments = {
        "character_id": data["character"],
        "trait": data["skill"],
        "adjustments": data["choices"],
    }
    if not (data["with_help"] or data["do"] == "help"):
        free_rolls.roll_from_sheet(
            page.access, **roll_arguments, typed=data["dice"], secret=data["secret"]
        )
    else:
        calls.request_support(page.access, **roll_arguments, secret=data["secret"])
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS)
def roll_from_tray(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(TrayForm)
    roll_options = {"typed": data["dice"], "secret": data["secret"]}
    if isinstance(data["roll"], Check):
        free_rolls.roll_trait(
            page.access, check=data["roll"], character_id=data["character"], **roll_options
        )
    else:
        free_rolls.roll_sum(
            page.access, dice_sum=data["roll"], label=data["roll"].label, **roll_options
        )
    return page.redirect_to("dice", stay=True)


@crew_view(ACTION_METHODS)
def amend_free_roll(page: CrewPageContext, revision: int) -> HttpResponse:
    data = page.parse_form(AmendForm)
    free_rolls.amend_free_roll(page.access, revision=revision, amendment=data["amendment"])
    return page.redirect_to(stay=True)
