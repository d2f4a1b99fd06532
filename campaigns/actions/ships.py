"""Cabin sharing, refits, and patrol searches."""

from collections.abc import Mapping, Sequence
from typing import Any

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.journal.changes import describe_change
from campaigns.models import EventDetail, JobStatus, Topic
from rules.errors import ActionRejectedError
from rules.formatting import format_platinum

PATROL_OUTCOMES = {
    "escape": "A lucky escape",
    "fine": "A fine",
    "seizure": "Seizure",
    "arrest": "Arrest",
}


def set_doubled_up(access: CrewAccess, *, doubled_up: bool) -> None:
    with begin_action(access) as action:
        action.state.require_no_procedure()
        if action.update_row(action.crew, doubled_up=doubled_up):
            space = action.state.space
            if not doubled_up:
                space.require_passengers_housed()
            text = "The crew doubles up." if doubled_up else "The crew takes a cabin each."
            action.log_event(
                Topic.TRAVEL, text, EventDetail(lines=(f"Free berths: {space.free_berths}",))
            )


def refit_ship(access: CrewAccess, *, values: Mapping[str, Any]) -> None:
    with begin_action(access) as action:
        action.require_gm("change the ship")
        action.state.require_no_procedure()
        ship = action.state.ship
        if lines := describe_change(ship, action.update_row(ship, **values)):
            if "cabins" in lines:
                action.state.space.require_passengers_housed()
            action.log_event(
                Topic.CREW, f"{ship} is refitted.", EventDetail(lines=tuple(lines.values()))
            )


def call_patrol(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.require_gm("call a search")
        action.state.require_no_procedure()
        action.state.require_trade()
        action.update_row(action.crew, under_search=True)
        lines = tuple(
            f"{job}: {job.violation_text}" for job in action.state.jobs_aboard if job.violation_text
        )
        detail = EventDetail(lines=lines or ("Nothing that the crew knows of is exposed",))
        action.log_event(Topic.TRAVEL, f"{action.state.ship} is stopped and searched.", detail)


def end_patrol(
    access: CrewAccess,
    *,
    outcome: str,
    seized: Sequence[int] = (),
    fine: int | None = None,
    story: str = "",
) -> None:
    with begin_action(access) as action:
        action.require_gm("say how a search ends")
        action.state.require_no_procedure()
        if not action.crew.under_search:
            raise ActionRejectedError("No search is under way.", code="no_search")
        if outcome == "escape" and (seized or fine):
            raise ActionRejectedError(
                "A lucky escape costs nothing. Choose another outcome, or clear the rest.",
                code="escape_has_cost",
            )
        if (outcome == "fine" and not fine) or (outcome == "seizure" and not seized):
            raise ActionRejectedError(
                "Type the fine." if outcome == "fine" else "Tick what is seized.",
                code="fine_required" if outcome == "fine" else "seizure_required",
            )
        lines = [story] if story else []
        for job in [action.state.get_job(job_id, JobStatus.ABOARD) for job_id in seized]:
            action.update_row(job, status=JobStatus.SEIZED)
            lines.append(f"Seized: {job}")
        if fine:
            action.book_cash("fine", -fine, story or "Fined after a search")
            lines.append(f"Fined {format_platinum(fine)}")
        action.update_row(action.crew, under_search=False)
        text = f"The search ends. {PATROL_OUTCOMES[outcome]}."
        action.log_event(Topic.TRAVEL, text, EventDetail(lines=tuple(lines)))
