"""Voyages: departing, passing days, diverting and landing."""

from collections.abc import Iterator
from contextlib import contextmanager

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import EventDetail, JobStatus, Topic, World
from campaigns.models.voyages import Voyage
from campaigns.queries import map_positions, port
from rules.errors import ActionRejectedError
from rules.formatting import format_count
from rules.jobs import SEARCHES_PER_LANDING


def leave_port(action: Action) -> list[str]:
    """Clear the lead, offers, buyers and course of the current landing. Return log lines."""
    lines = ["The lead goes cold"] if action.crew.lead else []
    action.update_row(action.crew, lead_raises=None, lead_roll=None, bound_for=None, turned_at=None)
    for job in action.state.offers:
        action.update_row(job, status=JobStatus.LAPSED)
        lines.append(f"The offer lapses: {job}")
    for job in action.state.jobs_aboard:
        action.update_row(job, in_port=False, buyer_found=False, buyer="")
    return lines


def shift_voyage_dates(action: Action) -> None:
    """If `crew.day` precedes the departure, shift the voyage back, preserving its duration."""
    crew = action.crew
    if crew.bound_for_id and (shift_days := crew.departed_day - crew.day) > 0:
        arrival_day = crew.arrival_day - shift_days
        action.update_row(crew, departed_day=crew.day, arrival_day=arrival_day, turned_at=None)


@contextmanager
def _begin_voyage_action(access: CrewAccess) -> Iterator[Action]:
    with begin_action(access) as action:
        action.state.require_no_procedure()
        action.state.require_trade()
        yield action


def _require_under_way(action: Action) -> World:
    """Return the destination. Reject if the ship is in port."""
    if not action.crew.bound_for:
        raise ActionRejectedError(
            f"The ship is in port at {action.crew.world}.", code="ship_in_port"
        )
    return action.crew.bound_for


def _require_landing_permission(action: Action) -> None:
    if not action.access.can_land(action.state):
        action.require_gm("land the ship in this campaign")


def _resolve_course(action: Action, world_id: int, days: int | None) -> tuple[World, int]:
    """Return the destination and the duration: `days`, or the default if it is None."""
    world = next(
        (candidate for candidate in action.state.reachable_worlds if candidate.pk == world_id), None
    )
    if world is None:
        is_current_world = world_id == action.crew.world_id
        raise ActionRejectedError(
            f"The ship is at {action.crew.world} already."
            if is_current_world
            else "That world is not among this campaign's worlds.",
            code="already_at_world" if is_current_world else "world_not_found",
        )
    return world, port.get_days_to(action.state, world) if days is None else days


def _apply_departure(action: Action, world_id: int, days: int | None) -> list[str]:
    crew = action.crew
    if not crew.port:
        raise ActionRejectedError(
            f"The ship is {crew.location_text} already.", code="ship_under_way"
        )
    world, days = _resolve_course(action, world_id, days)
    lines = leave_port(action)
    action.update_row(crew, bound_for=world, departed_day=crew.day, arrival_day=crew.day + days)
    return lines


def _apply_landing(action: Action) -> list[str]:
    crew, world = action.crew, _require_under_way(action)
    day = crew.day + crew.days_to_go
    action.save_row(Voyage(crew=crew, origin=crew.world, destination=world, day=day))
    action.update_row(
        crew, world=world, day=day, bound_for=None, turned_at=None, searches=SEARCHES_PER_LANDING
    )
    late_jobs = [job for job in action.state.jobs_aboard if job.get_days_late(day)]
    return [f"{job} is {format_count(job.get_days_late(day), 'day')} late" for job in late_jobs]


def depart_port(access: CrewAccess, *, world_id: int, days: int | None = None) -> None:
    with _begin_voyage_action(access) as action:
        crew, lines = action.crew, _apply_departure(action, world_id, days)
        duration_text = format_count(crew.days_to_go, "day")
        text = (
            f"{action.state.ship} leaves {crew.world} for {crew.bound_for}, {duration_text} away."
        )
        action.log_event(Topic.TRAVEL, text, EventDetail(lines=tuple(lines)))


def land_ship(access: CrewAccess) -> None:
    with _begin_voyage_action(access) as action:
        _require_landing_permission(action)
        crew, lines = action.crew, _apply_landing(action)
        text = (
            f"{action.state.ship} lands at {crew.world} after {format_count(crew.days_out, 'day')}."
        )
        action.log_event(Topic.TRAVEL, text, EventDetail(lines=tuple(lines)))


def fly_ship(access: CrewAccess, *, world_id: int, days: int | None = None) -> None:
    """Depart and land in one action."""
    with _begin_voyage_action(access) as action:
        _require_landing_permission(action)
        crew, origin = action.crew, action.crew.world
        lines = (*_apply_departure(action, world_id, days), *_apply_landing(action))
        duration_text = format_count(crew.days_out, "day")
        text = f"{action.state.ship} flies from {origin} to {crew.world} in {duration_text}."
        action.log_event(Topic.TRAVEL, text, EventDetail(lines=lines))


def divert_ship(access: CrewAccess, *, world_id: int, days: int | None = None) -> None:
    with _begin_voyage_action(access) as action:
        action.require_gm("divert the ship")
        crew, old_destination = action.crew, _require_under_way(action)
        world, days = _resolve_course(action, world_id, days)
        if (world, days) == (old_destination, crew.days_to_go):
            raise ActionRejectedError(
                "The ship is on that course already. Type new days, or pick another world.",
                code="course_unchanged",
            )
        position = map_positions.get_ship_position(
            crew, map_positions.get_world_positions(action.campaign.pk)
        )
        action.update_row(
            crew, bound_for=world, arrival_day=crew.day + days, turned_at=[*position, crew.day]
        )
        verb = "holds course for" if world == old_destination else "diverts to"
        if world == crew.world != old_destination:
            verb = "turns back to"
        action.log_event(
            Topic.TRAVEL, f"{action.state.ship} {verb} {world}, {format_count(days, 'day')} away."
        )


def pass_days(access: CrewAccess, *, days: int) -> None:
    with begin_action(access) as action:
        action.require_gm("pass days")
        action.state.require_no_procedure()
        action.state.require_cash_economy()
        crew, world = action.crew, _require_under_way(action)
        action.update_row(crew, day=crew.day + days)
        elapsed_text = "A day passes" if days == 1 else f"{days} days pass"
        remaining_text = (
            f"{format_count(crew.days_to_go, 'day')} away" if crew.days_to_go else "in reach"
        )
        action.log_event(Topic.TRAVEL, f"{elapsed_text} in the black. {world} is {remaining_text}.")
