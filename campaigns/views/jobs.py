from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import jobs, prepared_jobs
from campaigns.forms import trade
from campaigns.forms.voyages import ChanceFindForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models import Job, JobStatus
from campaigns.queries.secrets import get_prepared_jobs, get_public_jobs, preview_prepared_jobs


@crew_view(FORM_METHODS, economy="cash")
def edit_job(page: CrewPageContext, job_id: int) -> HttpResponse:
    public_jobs = get_public_jobs(page.access.crew_id).select_related(
        "crew__campaign", "origin", "destination"
    )
    job = get_object_or_404(public_jobs, pk=job_id)
    field_names = jobs.list_editable_terms(job, gm=page.is_gm)
    form = trade.TermsForm(page.post_data, job, page.state.worlds, field_names)
    if page.validate_form(form):
        if page.request.POST.get("do") == "accept":
            quantity = form.cleaned_data.get("quantity")
            jobs.accept_offer(page.access, job_id=job_id, quantity=quantity, terms=form.terms)
        else:
            jobs.set_terms(page.access, job_id=job_id, terms=form.terms)
        return page.redirect_to("bridge" if job.status == JobStatus.OFFERED else "manifest")
    return page.render("crew/job.html", form=form, title=job.title, job=job)


@crew_view(ACTION_METHODS, economy="cash")
def accept_offer(page: CrewPageContext, job_id: int) -> HttpResponse:
    data = page.parse_form(trade.AcceptForm)
    jobs.accept_offer(page.access, job_id=job_id, **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, economy="cash")
def decline_offer(page: CrewPageContext, job_id: int) -> HttpResponse:
    jobs.decline_offer(page.access, job_id=job_id)
    return page.redirect_to()


@crew_view(ACTION_METHODS, economy="cash")
def recover_salvage(page: CrewPageContext, job_id: int) -> HttpResponse:
    jobs.recover_salvage(page.access, job_id=job_id)
    return page.redirect_to()


@crew_view(ACTION_METHODS, economy="cash")
def deliver_jobs(page: CrewPageContext, job_id: int | None = None) -> HttpResponse:
    jobs.deliver_jobs(page.access, job_id=job_id)
    return page.redirect_to()


@crew_view(ACTION_METHODS, economy="cash")
def close_unpaid_job(page: CrewPageContext, job_id: int) -> HttpResponse:
    data = page.parse_form(trade.CloseJobForm)
    jobs.close_unpaid_job(page.access, job_id=job_id, **data)
    return page.redirect_to("manifest")


@crew_view(gm=True, economy="cash")
def list_prepared_jobs(page: CrewPageContext) -> HttpResponse:
    return page.render("crew/prepared.html", jobs=preview_prepared_jobs(page.state))


@crew_view(FORM_METHODS, gm=True, economy="cash")
def write_job(page: CrewPageContext, job_id: int | None = None) -> HttpResponse:
    queryset = get_prepared_jobs(page.access.crew_id)
    job = get_object_or_404(queryset, pk=job_id) if job_id else Job()
    offer_now = page.request.POST.get("do") == "offer"
    form = trade.PreparedJobForm(page.post_data, job, page.state.worlds)
    if page.validate_form(form):
        prepared_jobs.save_job(
            page.access,
            job_id=job_id,
            values=form.changed_values if job_id else form.cleaned_data,
            offer_now=offer_now,
        )
        return page.redirect_to("bridge" if offer_now else "prepared")
    return page.render_form(
        form, "crew/write_job.html", title="Write a job or lot", back="prepared"
    )


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def offer_job(page: CrewPageContext, job_id: int) -> HttpResponse:
    prepared_jobs.offer_job(page.access, job_id=job_id)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def discard_job(page: CrewPageContext, job_id: int) -> HttpResponse:
    prepared_jobs.discard_job(page.access, job_id=job_id)
    return page.redirect_to("prepared")


@crew_view(ACTION_METHODS, economy="cash")
def favour_offer(page: CrewPageContext, job_id: int) -> HttpResponse:
    jobs.set_favoured_offer(page.access, job_id=job_id, **page.parse_form(trade.FavourOfferForm))
    return page.redirect_to()


@crew_view(FORM_METHODS, gm=True, economy="cash")
def add_chance_find(page: CrewPageContext) -> HttpResponse:
    form = ChanceFindForm(page.post_data)
    if page.validate_form(form):
        jobs.add_chance_find(page.access, **form.cleaned_data)
        return page.redirect_to()
    intro = "Salvage with no employer. The crew haggles over it, and is paid, at any world."
    return page.render_form(form, title="A chance find", intro=intro, button="Put it aboard")
