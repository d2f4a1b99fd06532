"""Preconditions and consequence handlers for work searches and speculation."""

from typing import Any

from campaigns.journal.action import Action
from campaigns.journal.contact_sync import choose_contact_name
from campaigns.journal.state import CrewState
from campaigns.models import EventDetail, Job, Procedure, Topic
from campaigns.procedures import dice
from campaigns.procedures.kind import ProcedureKind, apply_consequence
from rules import goods, jobs
from rules.errors import ActionRejectedError


def _require_remaining_search(state: CrewState) -> None:
    if not state.crew.searches:
        raise ActionRejectedError(
            "This landing has given its work. Fly on, or ask the GM for another search.",
            code="no_searches_left",
        )


def _get_search_facts(state: CrewState, job: Job | None) -> str:
    state.require_port()
    if state.crew.lead:
        raise ActionRejectedError(
            "The crew has a lead already. Roll the job, or speculate.", code="lead_exists"
        )
    _require_remaining_search(state)
    return state.crew.world.region


def _get_job_facts(state: CrewState, job: Job | None) -> jobs.Lead:
    state.require_port()
    if not state.crew.lead:
        raise ActionRejectedError(
            "The crew has no lead. Succeed at Networking first.", code="lead_required"
        )
    return state.crew.lead


def _get_further_doses_facts(state: CrewState, job: Job | None) -> jobs.FurtherDoses:
    state.require_port()
    if not (job and job.kind == "doses" and job.in_port):
        raise ActionRejectedError(
            "Further kinds are offered only beside a lot of doses from this landing.",
            code="dose_lot_required",
        )
    return jobs.FurtherDoses(
        job.raises, jobs.DEFAULT_COMMISSION if job.commission_haggled else job.commission
    )


FURTHER_DOSES = ProcedureKind(
    "Speculation",
    Topic.DEALING,
    jobs.roll_further_doses,
    jobs.FurtherDoses,
    _get_further_doses_facts,
    gm_only=True,
)


def _build_speculation_kind(kind: str) -> ProcedureKind[jobs.Speculation]:
    def get_facts(state: CrewState, job: Job | None) -> jobs.Speculation:
        state.require_port()
        if not state.crew.lead:
            _require_remaining_search(state)
        return jobs.Speculation(kind, state.crew.lead)

    return ProcedureKind(
        "Speculation",
        Topic.DEALING,
        jobs.roll_speculation,
        jobs.Speculation,
        get_facts,
        is_money_decision=True,
    )


SEARCH_KINDS: dict[str, ProcedureKind[Any]] = {
    "network": ProcedureKind(
        "Search for work", Topic.DEALING, jobs.search_for_work, str, _get_search_facts
    ),
    "roll_job": ProcedureKind("Job roll", Topic.DEALING, jobs.roll_job, jobs.Lead, _get_job_facts),
    "roll_tons": _build_speculation_kind("tons"),
    "roll_doses": _build_speculation_kind("doses"),
}


@apply_consequence.register
def _apply_day_lost(consequence: jobs.DayLost, action: Action, procedure: Procedure) -> None:
    action.update_row(action.crew, day=action.crew.day + jobs.FAILED_SEARCH_DAYS)
    action.log_event(Topic.DEALING, f"No {consequence.search_target} turns up, and a day passes.")


@apply_consequence.register
def _apply_lead(lead: jobs.Lead, action: Action, procedure: Procedure) -> None:
    crew = action.crew
    action.update_row(
        crew, searches=crew.searches - 1, lead_raises=lead.raises, lead_roll=action.id
    )
    action.log_event(Topic.DEALING, f"{lead}.")


def log_offer(action: Action, job: Job) -> None:
    text = f"An offer from {job.client}: {job}." if job.client else f"An offer: {job}."
    action.log_event(
        Topic.DEALING, text, EventDetail(lines=tuple(filter(None, (job.route_text, job.pitch))))
    )


@apply_consequence.register
def _apply_offer(offer: jobs.Offer, action: Action, procedure: Procedure) -> None:
    crew = action.crew
    title = goods.suggest_title(
        offer.kind, dice.generate_face, {existing_job.title for existing_job in action.state.jobs}
    )
    job = Job(
        crew=crew,
        kind=offer.kind,
        title=title,
        client=procedure.job.client
        if procedure.job
        else choose_contact_name(action, dice.generate_face),
        quantity=offer.quantity,
        rate=jobs.JOB_KINDS[offer.kind].rate,
        origin=crew.world,
        region=offer.region,
        commission=offer.commission,
        raises=offer.raises,
        rolls=[["Networking", crew.lead_roll]] if crew.lead_roll else [],
    )
    job.rolls.append(["The offer", action.id])
    if worlds := [world for world in action.state.reachable_worlds if world.region == offer.region]:
        job.destination = worlds[dice.generate_face(len(worlds)) - 1]
        job.weeks = action.state.get_weeks_to(job.destination)
    action.save_row(job)
    # A `further_doses` procedure has a job, and consumes no lead or search.
    if not procedure.job:
        searches = crew.searches - (not crew.lead)
        action.update_row(crew, lead_raises=None, lead_roll=None, searches=searches)
    log_offer(action, job)
