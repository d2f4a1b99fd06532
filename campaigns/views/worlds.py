from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import campaigns, worlds
from campaigns.forms.rows import RowForm
from campaigns.forms.voyages import WorldPositionForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models import World
from campaigns.queries import history


@crew_view(FORM_METHODS, gm=True, economy="cash")
def list_worlds(page: CrewPageContext) -> HttpResponse:
    form = RowForm(page.post_data, page.campaign, "weeks_within", "weeks_next", "weeks_across")
    if page.validate_form(form):
        campaigns.change_settings(page.access, values=form.changed_values)
        return page.redirect_to("worlds")
    return page.render_form(
        form,
        "crew/worlds.html",
        title="Worlds and travel times",
        back="menu",
        next_to_undo=history.get_next_undo(page.campaign.pk, None),
    )


@crew_view(FORM_METHODS, gm=True, economy="cash")
def edit_world(page: CrewPageContext, world_id: int | None = None) -> HttpResponse:
    world = get_object_or_404(page.campaign.worlds, pk=world_id) if world_id else World()
    form = RowForm(page.post_data, world, "name", "region", "alliance", "retired")
    if page.validate_form(form):
        worlds.save_world(
            page.access,
            world_id=world_id,
            values=form.changed_values if world_id else form.cleaned_data,
        )
        return page.redirect_to("worlds")
    return page.render_form(
        form, title=world.name or "A new world", correct=world_id and world, back="worlds"
    )


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def move_world(page: CrewPageContext, world_id: int) -> HttpResponse:
    worlds.save_world(page.access, world_id=world_id, values=page.parse_form(WorldPositionForm))
    return page.redirect_to("fly", stay=True)
