"""Retiring a crew, and moving people between crews."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import crews
from campaigns.forms.people import IdChoiceForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS


def _build_crew_form(page: CrewPageContext, label: str, excluded_crew_id: int) -> IdChoiceForm:
    other_crews = page.campaign.active_crews.exclude(pk=excluded_crew_id)
    return IdChoiceForm(page.post_data, label, other_crews.values_list("pk", "name"))


@crew_view(FORM_METHODS, gm=True)
def move_member(page: CrewPageContext, member_id: int) -> HttpResponse:
    member = get_object_or_404(page.campaign.members.select_related("user", "crew"), pk=member_id)
    form = _build_crew_form(page, "New crew", member.crew_id)
    if page.validate_form(form):
        crews.move_member(page.access, member_id=member_id, **form.cleaned_data)
        return page.redirect_to("people")
    title = f"Move {member}"
    if page.post_data is None and page.campaign.active_crews.count() == 1:
        return page.render("crew/refused.html", title=title, reason="No other crew is in play.")
    return page.render_form(
        form,
        title=title,
        intro=f"{member} flies with {member.crew}, and keeps any character there until released.",
        button="Move",
        back="people",
        shows=[f"member:{member_id}"],
    )


@crew_view(FORM_METHODS, gm=True)
def retire_crew(page: CrewPageContext) -> HttpResponse:
    crew = page.state.crew
    form = _build_crew_form(page, "Its members move to", crew.pk)
    if page.validate_form(form):
        crews.retire_crew(page.access, **form.cleaned_data)
        return page.redirect_to()
    title = f"Retire {crew}"
    if page.post_data is None and not page.campaign.active_crews.exclude(pk=crew.pk).exists():
        return page.render("crew/refused.html", title=title, reason=crews.LAST_CREW_MESSAGE)
    return page.render_form(
        form,
        title=title,
        intro="Its books and history can still be read, and you can bring it back. "
        "Its invites are revoked.",
        button="Retire the crew",
        back="people",
    )


@crew_view(ACTION_METHODS, gm=True)
def reactivate_crew(page: CrewPageContext) -> HttpResponse:
    crews.reactivate_crew(page.access)
    return page.redirect_to("people")
