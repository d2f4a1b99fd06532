"""Called rolls, and Support for them or for a procedure's roll."""

from django.http import HttpResponse

from campaigns.actions import calls, support_rolls
from campaigns.forms.rolls import (
    AmendSupportForm,
    CalledRollForm,
    CallForm,
    HelperForm,
    SupportForm,
)
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS


@crew_view(FORM_METHODS, gm=True)
def call_for_roll(page: CrewPageContext) -> HttpResponse:
    form = CallForm(page.post_data, page.state.characters)
    if page.validate_form(form):
        data = form.cleaned_data
        calls.call_for_roll(
            page.access,
            character_ids=data["characters"],
            trait=data["trait"],
            modifier=form.situation,
        )
        return page.redirect_to()
    return page.render_form(
        form,
        "crew/call.html",
        title="Call for a roll",
        intro="It appears on their phones, with their own dice and effects.",
        button="Call for it",
        traits=page.state.traits,
    )


@crew_view(ACTION_METHODS)
def answer_call(page: CrewPageContext, call_id: int) -> HttpResponse:
    data = page.parse_form(CalledRollForm)
    calls.answer_call(
        page.access,
        call_id=call_id,
        attempt=data["attempt"],
        purpose=data["to"],
        die=data["die"],
        secret=data["secret"],
    )
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS)
def withdraw_call(page: CrewPageContext, call_id: int) -> HttpResponse:
    calls.withdraw_call(page.access, call_id=call_id)
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS)
def roll_support(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(SupportForm)
    calls.require_not_secret(data["secret"])
    support_rolls.roll_support(
        page.access,
        roll=data["roll"],
        character_id=data["character"],
        trait=data["skill"],
        typed=data["dice"],
        adjustments=data["choices"],
    )
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS)
def amend_support(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(AmendSupportForm)
    support_rolls.amend_support(
        page.access, **{name: data[name] for name in ("roll", "revision", "throws", "amendment")}
    )
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS, gm=True)
def strike_helper(page: CrewPageContext) -> HttpResponse:
    support_rolls.strike_support(page.access, **page.parse_form(HelperForm))
    return page.redirect_to(stay=True)
