from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import characters
from campaigns.forms.people import IdChoiceForm
from campaigns.forms.play import BennyGiftForm
from campaigns.forms.rows import RowForm
from campaigns.http.access import crew_view, get_controlled_character
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models import Character
from campaigns.models.crew import filter_fields_for_economy
from campaigns.queries import sheets
from rules.characters import SKILLS

MAX_FORMER_CHARACTERS = 20


def _build_sheet_form(page: CrewPageContext, character: Character) -> RowForm:
    gm_fields = characters.GM_FIELDS if page.is_gm else ()
    player_fields = filter_fields_for_economy(page.campaign, ("name", "role", *SKILLS))
    return RowForm(page.post_data, character, *player_fields, *gm_fields)


def _redirect_after_claim(page: CrewPageContext, character: Character) -> HttpResponse:
    """Redirect to the stat block form if the viewer plays a blank `character`, else the roster."""
    if character.has_blank_sheet and page.access.plays_character(character):
        return page.redirect_to("paste", character.pk)
    return page.redirect_to("roster")


@crew_view()
def list_characters(page: CrewPageContext) -> HttpResponse:
    player_names = dict(page.campaign.members.values_list("pk", "user__name"))
    former_characters = Character.objects.filter(crew=page.access.crew_id, aboard=False).order_by(
        "-pk"
    )
    edges_by_character = {
        character.pk: sheets.list_edges(character, page.campaign)
        for character in page.state.characters
    }
    return page.render(
        "crew/roster.html",
        players=player_names,
        edges=edges_by_character,
        former=list(former_characters[:MAX_FORMER_CHARACTERS]),
    )


@crew_view(FORM_METHODS)
def add_character(page: CrewPageContext) -> HttpResponse:
    form = _build_sheet_form(page, Character())
    if page.validate_form(form):
        return _redirect_after_claim(
            page, characters.add_character(page.access, values=form.cleaned_data)
        )
    return page.render_form(form, title="A new character", back="roster")


@crew_view(FORM_METHODS)
def edit_character(page: CrewPageContext, character_id: int) -> HttpResponse:
    character = get_controlled_character(page, character_id)
    form = _build_sheet_form(page, character)
    if page.validate_form(form):
        characters.edit_character(
            page.access, character_id=character_id, values=form.changed_values
        )
        return page.redirect_to("roster")
    return page.render_form(
        form,
        "crew/sheet.html",
        title=character.name,
        character=character,
        edges=sheets.list_edges(character, page.campaign),
        presets=sheets.get_presets(page.campaign),
        targets=sheets.list_effect_targets(character, page.campaign),
    )


@crew_view(ACTION_METHODS)
def claim_character(page: CrewPageContext, character_id: int) -> HttpResponse:
    characters.claim_character(page.access, character_id=character_id)
    return _redirect_after_claim(page, Character.objects.get(pk=character_id))


@crew_view(FORM_METHODS, gm=True)
def assign_character(page: CrewPageContext, character_id: int) -> HttpResponse:
    queryset = Character.objects.select_related("player__user")
    character = get_object_or_404(queryset, crew=page.access.crew_id, pk=character_id)
    members = page.campaign.members.select_related("user", "crew").order_by("is_gm", "pk")
    choices = [
        (member.pk, f"{member} ({'GM' if member.is_gm else member.crew})") for member in members
    ]
    form = IdChoiceForm(page.post_data, "Player", [("", "Choose…"), *choices])
    if page.validate_form(form):
        member_id = form.cleaned_data["to"]
        characters.assign_character(page.access, character_id=character_id, member_id=member_id)
        return page.redirect_to("roster")
    return page.render_form(
        form,
        title=f"Who plays {character}?",
        intro=f"{character.player or 'Nobody'} does now.",
        button="Hand over",
        back="roster",
        shows=[f"player:{character_id}"],
    )


@crew_view(ACTION_METHODS)
def release_character(page: CrewPageContext, character_id: int) -> HttpResponse:
    characters.release_character(page.access, character_id=character_id)
    return page.redirect_to("roster")


@crew_view(ACTION_METHODS, gm=True)
def give_benny(page: CrewPageContext, character_id: int) -> HttpResponse:
    data = page.parse_form(BennyGiftForm)
    characters.give_benny(page.access, character_id=character_id, **data)
    return page.redirect_to("roster", stay=True)


@crew_view(ACTION_METHODS, gm=True)
def reset_bennies(page: CrewPageContext) -> HttpResponse:
    characters.reset_bennies(page.access)
    return page.redirect_to("roster", stay=True)
