"""GM notes, and revealing notes and secret rolls. These actions are not undoable."""

from campaigns.actions.contacts import get_contact
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import EventDetail, Job, JobStatus, Loan, Note, Topic
from campaigns.queries import history
from campaigns.queries.secrets import get_notes, get_secret_note
from rules.errors import ActionRejectedError


def _get_note(action: Action, note_id: int) -> Note:
    action.require_gm("handle notes")
    notes = get_notes(action.crew.pk, gm=True).select_related(*Note.SUBJECT_FIELDS)
    note = notes.filter(pk=note_id).first()
    if note is None:
        raise ActionRejectedError("That note is gone.", code="note_not_found")
    return note


def _is_about_hidden_job(note: Note) -> bool:
    return bool(note.job and (note.job.status == JobStatus.PREPARED or note.job.void))


def _log_note_event(action: Action, verb: str, note: Note) -> None:
    # Do not republish the text of a revealed note when it is discarded.
    lines = () if note.void and note.revealed else (note.text,)
    text, detail = f"{verb} on {note.subject}.", EventDetail(lines=lines)
    action.log_event(
        Topic.NOTE,
        text,
        detail,
        undoable=False,
        secret=not note.revealed or _is_about_hidden_job(note),
    )


def write_note(
    access: CrewAccess,
    *,
    text: str,
    job_id: int | None = None,
    loan_id: int | None = None,
    world_id: int | None = None,
) -> None:
    with begin_action(access) as action:
        action.require_gm("write a note")
        job = Job.objects.filter(crew=action.crew, pk=job_id or 0).first()
        loan = Loan.objects.filter(crew=action.crew, pk=loan_id or 0).first()
        world = action.campaign.worlds.filter(pk=world_id or 0).first()
        if (job_id and not job) or (loan_id and not loan) or (world_id and not world):
            raise ActionRejectedError(
                "That job, loan or world is gone.", code="note_subject_not_found"
            )
        note = Note(crew=action.crew, job=job, loan=loan, world=world, text=text)
        action.save_row(note)
        _log_note_event(action, "A note", note)


def write_contact_note(
    access: CrewAccess, *, contact_id: int, text: str, secret: bool = False
) -> None:
    """Add a note to a contact. Any member may write a public note; `secret` requires a GM."""
    with begin_action(access) as action:
        if secret:
            action.require_gm("write a secret note")
        note = Note(
            crew=action.crew,
            contact=get_contact(action, contact_id),
            text=text,
            revealed=not secret,
        )
        action.save_row(note)
        _log_note_event(action, "A note", note)


def set_job_secret(action: Action, job: Job, text: str) -> None:
    """Create or update the secret note of `job`, or void it if `text` is empty."""
    note = get_secret_note(job)
    if note and action.update_row(note, text=text or note.text, void=not text):
        _log_note_event(action, "A rewritten note" if text else "A discarded note", note)
    elif text and not note:
        note = Note(crew=action.crew, job=job, text=text)
        action.save_row(note)
        _log_note_event(action, "A note", note)


def edit_note(access: CrewAccess, *, note_id: int, text: str) -> None:
    with begin_action(access) as action:
        note = _get_note(action, note_id)
        if note.revealed:
            raise ActionRejectedError(
                "That note has been revealed. Write a new one to keep more secrets.",
                code="note_revealed",
            )
        if action.update_row(note, text=text):
            _log_note_event(action, "A rewritten note", note)


def discard_note(access: CrewAccess, *, note_id: int) -> None:
    with begin_action(access) as action:
        note = _get_note(action, note_id)
        action.update_row(note, void=True)
        _log_note_event(action, "A discarded note", note)


def reveal_note(access: CrewAccess, *, note_id: int) -> None:
    with begin_action(access) as action:
        note = _get_note(action, note_id)
        if _is_about_hidden_job(note):
            raise ActionRejectedError(
                "Players do not know of that job. Offer it before revealing its note.",
                code="job_not_offered",
            )
        if action.update_row(note, revealed=True):
            _log_note_event(action, "The GM reveals a note", note)


def reveal_roll(access: CrewAccess, *, action_id: int) -> None:
    with begin_action(access) as action:
        action.require_gm("reveal a roll")
        events = history.list_action_events(action.campaign.pk, action_id, gm=True)
        last_event = events[-1] if events else None
        if (
            not last_event
            or last_event.topic != Topic.ROLL
            or not last_event.secret
            or last_event.crew_id != action.crew.pk
        ):
            raise ActionRejectedError(
                "That is not a secret roll, or it has been revealed already.",
                code="secret_roll_not_found",
            )
        action.id = action_id
        action.log_event(
            Topic.NOTE,
            f"The GM reveals: {last_event.text}",
            last_event.parsed_detail,
            undoable=False,
        )
