"""Queries for GM-only data: notes and prepared jobs."""

from django.db.models import QuerySet

from campaigns.journal.state import CrewState
from campaigns.models import Job, JobStatus, Note


def get_notes(crew_id: int, *, gm: bool) -> QuerySet[Note]:
    notes: QuerySet[Note] = Note.objects.filter(crew=crew_id).order_by("-pk")
    return notes if gm else notes.filter(revealed=True)


def get_secret_note(job: Job) -> Note | None:
    """Return the oldest unrevealed note on `job`."""
    notes: QuerySet[Note] = Note.objects.filter(job=job.pk or 0, revealed=False)
    return notes.select_related("job").order_by("pk").first()


def get_public_jobs(crew_id: int) -> QuerySet[Job]:
    """Return the crew's open and closed jobs, except prepared ones."""
    jobs: QuerySet[Job] = Job.objects.filter(crew=crew_id).exclude(status=JobStatus.PREPARED)
    return jobs


def get_prepared_jobs(crew_id: int) -> QuerySet[Job]:
    jobs: QuerySet[Job] = Job.objects.filter(crew=crew_id, status=JobStatus.PREPARED)
    return jobs.select_related("origin", "destination", "waits_at").order_by("pk")


def preview_prepared_jobs(state: CrewState) -> list[Job]:
    """Return prepared jobs with unsaved `origin` and `weeks` from `waits_at` or the ship."""
    jobs = list(get_prepared_jobs(state.crew.pk))
    for job in jobs:
        job.origin = job.waits_at or state.crew.bound_for or state.crew.world
        job.set_default_weeks(state.campaign)
    return jobs


def list_waiting_jobs(crew_id: int) -> list[Job]:
    """Return the prepared jobs that have a `waits_at` world."""
    return list(get_prepared_jobs(crew_id).exclude(waits_at=None))
