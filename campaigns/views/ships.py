"""The ship: its manifest, its damage, and searches."""

from django.http import HttpResponse

from campaigns.actions import damage, ships
from campaigns.forms import trade
from campaigns.forms.rows import RowForm
from campaigns.forms.voyages import DamageForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models.crew import filter_fields_for_economy


@crew_view(economy="cash")
def show_manifest(page: CrewPageContext) -> HttpResponse:
    return page.render("crew/manifest.html", stops=page.snapshot.port.jobs_by_stop)


@crew_view(ACTION_METHODS, economy="cash")
def set_doubled_up(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(trade.CabinsForm)
    ships.set_doubled_up(page.access, **data)
    return page.redirect_to("manifest")


@crew_view(FORM_METHODS, gm=True)
def refit_ship(page: CrewPageContext) -> HttpResponse:
    field_names = filter_fields_for_economy(page.campaign, ["name", "hold_tons", "cabins"])
    form = RowForm(page.post_data, page.state.ship, *field_names)
    if page.validate_form(form):
        ships.refit_ship(page.access, values=form.changed_values)
        return page.redirect_to("roster")
    return page.render_form(form, title="The ship", back="roster")


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def call_patrol(page: CrewPageContext) -> HttpResponse:
    ships.call_patrol(page.access)
    return page.redirect_to("end_patrol")


@crew_view(FORM_METHODS, gm=True, economy="cash")
def end_patrol(page: CrewPageContext) -> HttpResponse:
    exposed_jobs = [
        f"{job} ({job.violation_text})" for job in page.state.jobs_aboard if job.violation_text
    ]
    jobs_by_id = {job.pk: job for job in page.state.jobs_aboard}
    notes = "".join(
        f" Your note on {jobs_by_id[note.job_id]}: “{note}”"
        for note in page.visible.notes
        if note.job_id in jobs_by_id
    )
    form = trade.PatrolForm(page.post_data, page.state.jobs_aboard)
    if page.validate_form(form):
        ships.end_patrol(page.access, **form.cleaned_data)
        return page.redirect_to()
    return page.render_form(
        form,
        title="How does the search end?",
        intro=f"Exposed: {'; '.join(exposed_jobs) or 'nothing that the crew knows of'}.{notes}",
        button="Record the outcome",
        shows=["port"],
    )


@crew_view(FORM_METHODS, gm=True)
def record_damage(page: CrewPageContext) -> HttpResponse:
    form = DamageForm(page.post_data)
    if page.validate_form(form):
        damage.record_damage(page.access, **form.cleaned_data)
        return page.redirect_to()
    return page.render_form(form, title="Damage to the ship", button="Record the damage")


@crew_view(ACTION_METHODS, gm=True)
def repair_damage(page: CrewPageContext, damage_id: int) -> HttpResponse:
    damage.repair_for_free(page.access, damage_id=damage_id)
    return page.redirect_to()


@crew_view(ACTION_METHODS, economy="business")
def dump_bobble_heads(page: CrewPageContext) -> HttpResponse:
    damage.dump_bobble_heads(page.access)
    return page.redirect_to(stay=True)
