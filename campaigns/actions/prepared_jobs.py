"""Jobs written by the GM. Until a job is offered, its events are secret and not undoable."""

from collections.abc import Mapping
from typing import Any

from campaigns.actions.jobs import require_tax_to_dodge
from campaigns.actions.secrets import set_job_secret
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Job, JobStatus, Topic
from campaigns.procedures.work_search import log_offer
from campaigns.queries.secrets import get_prepared_jobs
from rules.errors import ActionRejectedError


def _get_prepared_job(action: Action, job_id: int) -> Job:
    action.require_gm("handle prepared jobs")
    job = get_prepared_jobs(action.crew.pk).filter(pk=job_id).first()
    if job is None:
        raise ActionRejectedError(
            "That job is no longer among the prepared ones.", code="prepared_job_not_found"
        )
    return job


def assign_job_values(job: Job, values: Mapping[str, Any]) -> None:
    """Set `values` on `job`. A None rate, or an unedited default, becomes the kind's default."""
    if job.rate == job.kind_rules.rate:
        values = {"rate": None, **values}
    for name, value in values.items():
        setattr(job, name, value)
    if values.get("rate", 0) is None:
        job.rate = job.kind_rules.rate
    if not job.is_lot and job.destination is None:
        raise ActionRejectedError(
            "Choose the world that this job goes to.", code="destination_required"
        )


def _publish_offer(action: Action, job: Job) -> None:
    action.state.require_no_procedure()
    action.state.require_port()
    job.origin = action.crew.world
    job.set_default_weeks(action.campaign)
    action.update_row(job, status=JobStatus.OFFERED, waits_at=None)
    require_tax_to_dodge(job)
    log_offer(action, job)


def save_job(
    access: CrewAccess,
    *,
    values: Mapping[str, Any],
    job_id: int | None = None,
    offer_now: bool = False,
) -> None:
    with begin_action(access) as action:
        action.require_gm("write a job")
        if job_id:
            job = _get_prepared_job(action, job_id)
        else:
            job = Job(crew=action.crew, status=JobStatus.PREPARED, origin=action.crew.world)
        assign_job_values(job, {name: value for name, value in values.items() if name != "secret"})
        if action.save_row(job):
            action.log_event(Topic.WORK, f"Prepared: {job}.", secret=True)
        if "secret" in values:
            set_job_secret(action, job, values["secret"])
        if offer_now:
            _publish_offer(action, job)


def offer_job(access: CrewAccess, *, job_id: int) -> None:
    with begin_action(access) as action:
        _publish_offer(action, _get_prepared_job(action, job_id))


def discard_job(access: CrewAccess, *, job_id: int) -> None:
    with begin_action(access) as action:
        job = _get_prepared_job(action, job_id)
        action.update_row(job, void=True)
        action.log_event(Topic.WORK, f"Discarded: {job}.", secret=True)
