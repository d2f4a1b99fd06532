from collections.abc import Callable
from functools import wraps

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaigns.actions import contacts, secrets
from campaigns.forms.contacts import ContactNoteForm, FavourForm, MergeForm
from campaigns.forms.history import PageFilterForm
from campaigns.forms.rows import RowForm
from campaigns.forms.trade import WorldChoiceField
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.http.pagination import PAGE_SIZE, build_older_page_url
from campaigns.journal.contact_sync import find_aliases
from campaigns.models import Contact
from campaigns.models.crew import filter_fields_for_economy
from campaigns.queries.contacts import get_contact_history, get_contacts, list_open_favours


def _load_contact(
    view: Callable[[CrewPageContext, Contact], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Resolve `contact_id` for `view`. A GET for a merged contact redirects to the merge target."""

    @wraps(view)
    def wrapper(page: CrewPageContext, contact_id: int) -> HttpResponse:
        crew_id = page.access.crew_id
        queryset = Contact._base_manager.select_related("world")
        contact = get_object_or_404(queryset, crew=crew_id, pk=contact_id)
        if not contact.void or page.post_data is not None:
            return view(page, contact)
        aliases = find_aliases(crew_id, contact.name)
        return redirect(
            page.build_url("contact", aliases[0].contact_id)
            if aliases
            else page.build_url("contacts")
        )

    return wrapper


@crew_view()
def list_contacts(page: CrewPageContext) -> HttpResponse:
    form, page_rows = PageFilterForm(page.request.GET), []
    if form.is_valid():
        queryset, before = (
            get_contacts(page.access.crew_id, form.cleaned_data["q"]),
            form.cleaned_data["before"],
        )
        page_rows = list((queryset.filter(pk__lt=before) if before else queryset)[: PAGE_SIZE + 1])
    return page.render(
        "crew/contacts.html",
        form=form,
        contacts=page_rows[:PAGE_SIZE],
        favours=list_open_favours(page.access.crew_id),
        older=build_older_page_url(page, page_rows[-2].pk) if len(page_rows) > PAGE_SIZE else "",
    )


@crew_view()
@_load_contact
def show_contact(page: CrewPageContext, contact: Contact) -> HttpResponse:
    form = PageFilterForm(page.request.GET)
    before = form.cleaned_data["before"] if form.is_valid() else None
    contact_history = get_contact_history(
        contact, gm=page.is_gm, limit=PAGE_SIZE + 1, before_job_id=before
    )
    return page.render(
        "crew/contact.html",
        title=contact.name,
        contact=contact,
        dealings=contact_history,
        jobs=contact_history.jobs[:PAGE_SIZE],
        older=build_older_page_url(page, contact_history.jobs[-2].pk)
        if len(contact_history.jobs) > PAGE_SIZE
        else "",
    )


@crew_view(FORM_METHODS, gm=True)
@_load_contact
def edit_contact(page: CrewPageContext, contact: Contact) -> HttpResponse:
    world_field = WorldChoiceField(page.state.worlds, label="World", blank="None", required=False)
    field_names = filter_fields_for_economy(page.campaign, ("name", "world", "retired"))
    form = RowForm(page.post_data, contact, *field_names, field_overrides={"world": world_field})
    if page.validate_form(form):
        contacts.edit_contact(page.access, contact_id=contact.pk, values=form.changed_values)
        return page.redirect_to("contact", contact.pk)
    return page.render_form(form, title=contact.name, back="contacts")


@crew_view(FORM_METHODS, gm=True)
@_load_contact
def merge_contact(page: CrewPageContext, contact: Contact) -> HttpResponse:
    other_contacts = get_contacts(page.access.crew_id).exclude(pk=contact.pk)
    if page.post_data is None and not other_contacts.exists():
        reason = f"There is no other contact to merge {contact} with."
        return page.render("crew/refused.html", title=contact.name, reason=reason)
    form = MergeForm(page.post_data, other_contacts.order_by("name").values_list("pk", "name"))
    if page.validate_form(form):
        contacts.merge_contacts(page.access, contact_id=contact.pk, **form.cleaned_data)
        return page.redirect_to("contact", form.cleaned_data["into"])
    intro = "Their jobs, loans, notes and favours go to the one that you choose."
    return page.render_form(
        form, title=contact.name, intro=intro, button="Merge them", back="contacts"
    )


@crew_view(ACTION_METHODS)
def write_note(page: CrewPageContext, contact_id: int) -> HttpResponse:
    secrets.write_contact_note(
        page.access, contact_id=contact_id, **page.parse_form(ContactNoteForm)
    )
    return page.redirect_to("contact", contact_id)


@crew_view(ACTION_METHODS)
def record_favour(page: CrewPageContext, contact_id: int) -> HttpResponse:
    contacts.record_favour(page.access, contact_id=contact_id, **page.parse_form(FavourForm))
    return page.redirect_to("contact", contact_id)


@crew_view(ACTION_METHODS)
def settle_favour(page: CrewPageContext, favour_id: int) -> HttpResponse:
    contacts.settle_favour(page.access, favour_id=favour_id)
    return page.redirect_to("contacts", stay=True)
