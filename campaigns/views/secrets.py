from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import secrets
from campaigns.forms.desk import EditNoteForm, NoteForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.models import Note
from campaigns.queries.secrets import get_notes, get_prepared_jobs


@crew_view(FORM_METHODS, gm=True)
def list_notes(page: CrewPageContext) -> HttpResponse:
    jobs = [*page.state.jobs, *get_prepared_jobs(page.access.crew_id)]
    form = NoteForm(page.post_data, jobs, page.state, page.request.GET.get("about", ""))
    if page.validate_form(form):
        secrets.write_note(page.access, **form.cleaned_data)
        return page.redirect_to("notes")
    return page.render_form(
        form,
        "crew/notes.html",
        title="Notes",
        notes=list(get_notes(page.access.crew_id, gm=True).select_related(*Note.SUBJECT_FIELDS)),
        back="notes",
    )


@crew_view(FORM_METHODS, gm=True)
def edit_note(page: CrewPageContext, note_id: int) -> HttpResponse:
    notes = get_notes(page.access.crew_id, gm=True).select_related(*Note.SUBJECT_FIELDS)
    note = get_object_or_404(notes, pk=note_id)
    form = EditNoteForm(page.post_data, initial={"text": note.text})
    if page.validate_form(form):
        secrets.edit_note(page.access, note_id=note_id, **form.cleaned_data)
        return page.redirect_to("notes")
    return page.render_form(form, title=f"A note on {note.subject}", back="notes")


@crew_view(ACTION_METHODS, gm=True)
def reveal_note(page: CrewPageContext, note_id: int) -> HttpResponse:
    secrets.reveal_note(page.access, note_id=note_id)
    return page.redirect_to("notes")


@crew_view(ACTION_METHODS, gm=True)
def discard_note(page: CrewPageContext, note_id: int) -> HttpResponse:
    secrets.discard_note(page.access, note_id=note_id)
    return page.redirect_to("notes")


@crew_view(ACTION_METHODS, gm=True)
def reveal_roll(page: CrewPageContext, revision: int) -> HttpResponse:
    secrets.reveal_roll(page.access, action_id=revision)
    return page.redirect_to(stay=True)
