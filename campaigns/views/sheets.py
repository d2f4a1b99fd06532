"""A sheet's Edges, other traits and Wounds, and filling it from a stat block."""

from django.http import HttpResponse, HttpResponseRedirect

from campaigns.actions import sheets
from campaigns.forms.sheets import (
    ConditionForm,
    EdgeForm,
    EffectForm,
    PasteForm,
    RemovalForm,
    TraitForm,
)
from campaigns.http.access import crew_view, get_controlled_character
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.http.session_drafts import DRAFT_SESSION_KEY, DRAFT_USED_SESSION_KEY
from campaigns.models import Character
from campaigns.queries.sheets import build_paste_preview as preview_of
from rules import stat_block
from rules.errors import ActionRejectedError


@crew_view(ACTION_METHODS)
def set_condition(page: CrewPageContext, character_id: int) -> HttpResponse:
    sheets.set_condition(page.access, character_id=character_id, **page.parse_form(ConditionForm))
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS)
def set_trait(page: CrewPageContext, character_id: int) -> HttpResponse:
    sheets.set_trait(page.access, character_id=character_id, **page.parse_form(TraitForm))
    return page.redirect_to("edit_character", character_id, stay=True)


@crew_view(ACTION_METHODS)
def add_edge(page: CrewPageContext, character_id: int) -> HttpResponse:
    for name in filter(None, page.parse_form(EdgeForm).values()):
        sheets.add_edge(page.access, character_id=character_id, name=name)
    return page.redirect_to("edit_character", character_id, stay=True)


@crew_view(ACTION_METHODS)
def add_effect(page: CrewPageContext, character_id: int) -> HttpResponse:
    effect = page.parse_form(EffectForm)["effect"]
    sheets.add_effect(page.access, character_id=character_id, effect=effect)
    return page.redirect_to("edit_character", character_id, stay=True)


@crew_view(ACTION_METHODS)
def remove_sheet_entry(page: CrewPageContext, character_id: int) -> HttpResponse:
    sheets.remove_sheet_entry(
        page.access, character_id=character_id, **page.parse_form(RemovalForm)
    )
    return page.redirect_to("edit_character", character_id, stay=True)


def _get_draft(page: CrewPageContext, character: Character) -> str:
    return str(page.request.session.get(DRAFT_SESSION_KEY, {}).get(str(character.pk), ""))


@crew_view(FORM_METHODS)
def paste_stat_block(page: CrewPageContext, character_id: int) -> HttpResponse:
    character = get_controlled_character(page, character_id)
    text = "" if page.request.session.get(DRAFT_USED_SESSION_KEY) else _get_draft(page, character)
    form = PasteForm(page.post_data, initial={"text": text})
    if page.validate_form(form):
        # Reject text that exceeds the sheet's limits here, where the user can still edit it.
        preview_of(character, page.campaign, form.block)
        page.request.session[DRAFT_SESSION_KEY] = {str(character.pk): form.cleaned_data["text"]}
        page.request.session.pop(DRAFT_USED_SESSION_KEY, None)
        return SuccessRedirect(page.build_url("paste_preview", character.pk))
    return page.render_form(
        form, "crew/paste.html", title=f"Fill in {character}", character=character
    )


@crew_view(FORM_METHODS)
def preview_stat_block(page: CrewPageContext, character_id: int) -> HttpResponse:
    character = get_controlled_character(page, character_id)
    if page.post_data is not None:
        sheets.apply_stat_block(
            page.access, character_id=character_id, **page.parse_form(PasteForm)
        )
        page.request.session[DRAFT_USED_SESSION_KEY] = True
        return page.redirect_to("bridge" if page.access.plays_character(character) else "roster")
    text = _get_draft(page, character)
    try:
        preview = preview_of(character, page.campaign, stat_block.parse_stat_block(text))
    except ActionRejectedError:
        if not page.client_version:
            return HttpResponseRedirect(page.build_url("paste", character.pk))
        # A long-polling update cannot redirect the page.
        preview = None
    return page.render("crew/paste_preview.html", character=character, text=text, found=preview)
