"""View data for comparing job offers and courses."""

from dataclasses import dataclass

from campaigns.journal.contact_sync import UNACCEPTED_STATUSES
from campaigns.journal.state import CrewState
from campaigns.models import Crew, Job, Membership, World
from campaigns.models.voyages import Voyage
from campaigns.queries.port import (
    build_departure_warning,
    find_late_jobs,
    get_days_to,
    get_max_days_by_job,
    get_max_quantity,
    group_jobs_by_stop,
    list_due_jobs,
    list_recoverable_jobs,
    list_unused_haggles,
)

MAX_PAST_JOBS = 6
MAX_COURSE_COUNT = 5


@dataclass(frozen=True)
class OfferSummary:
    """The figures by which offers are compared."""

    max_quantity: int
    # Net pay for `max_quantity`, or for the full quantity if that is 0. None with no destination.
    net_pay: int | None
    # Travel time: one way, or the round trip for salvage.
    weeks: int
    # Whether the deadline is shorter than the default travel time.
    would_be_late: bool
    shares_destination: bool
    # The names of the members who voted for it, by membership id.
    favoured_by: dict[int, str]

    @property
    def pay_per_week(self) -> int:
        return round((self.net_pay or 0) / self.weeks)


def summarize_offers(state: CrewState) -> dict[int, OfferSummary]:
    summaries, stops = {}, {job.next_stop for job in state.jobs_aboard} - {None}
    memberships = Membership.objects.filter(campaign=state.campaign, favours__isnull=False)
    voters = memberships.select_related("user").order_by("pk")
    for job in state.offers:
        max_quantity, weeks = get_max_quantity(state, job), job.get_travel_weeks(state.campaign)
        summaries[job.pk] = OfferSummary(
            max_quantity,
            job.copy_with_quantity(max_quantity or job.quantity).receipt.net
            if job.destination
            else None,
            weeks * (2 if job.kind == "salvage" else 1),
            bool(job.destination and job.kind != "salvage" and job.weeks and job.weeks < weeks),
            job.destination in stops,
            {voter.pk: voter.user.name for voter in voters if voter.favours_id == job.pk},
        )
    return summaries


@dataclass(frozen=True)
class Course:
    world: World
    days: int
    jobs: list[Job]
    late_job_titles: list[str]
    # (job title, maximum travel days that keep it on time) pairs.
    day_limits: list[tuple[str, int]]


def build_course(state: CrewState, world: World) -> Course:
    jobs = [job for job in state.jobs_aboard if job.next_stop == world]
    day_limits = [
        (str(job), max_days) for job, max_days in get_max_days_by_job(state, world).items()
    ]
    days = get_days_to(state, world)
    return Course(world, days, jobs, [*map(str, find_late_jobs(state, world, days))], day_limits)


@dataclass(frozen=True)
class PortCall:
    """The jobs, offers and courses that a page displays for the crew's location."""

    due_jobs: list[Job]
    recoverable_jobs: list[Job]
    jobs_by_stop: dict[World | None, list[Job]]
    courses: list[Course]
    offer_summaries: dict[int, OfferSummary]
    departure_warning: str
    unused_haggles: list[str]
    # The jobs that will be late on the current course.
    late_jobs: list[Job]


def build_port_call(state: CrewState) -> PortCall:
    crew, stops = state.crew, group_jobs_by_stop(state)
    next_worlds = [world for world in stops if world and world != state.crew.port]
    return PortCall(
        list_due_jobs(state),
        list_recoverable_jobs(state),
        stops,
        [build_course(state, world) for world in next_worlds[:MAX_COURSE_COUNT]],
        summarize_offers(state),
        build_departure_warning(state),
        list_unused_haggles(state),
        find_late_jobs(state, crew.bound_for, crew.days_to_go) if crew.bound_for else [],
    )


@dataclass(frozen=True)
class WorldHistory:
    last_landing: int | None
    jobs: list[Job]


def get_world_history(crew: Crew, world: World) -> WorldHistory:
    """Return the last landing day at `world`, and the latest accepted jobs from or to it."""
    accepted_jobs = (
        Job.objects.filter(crew=crew).exclude(status__in=UNACCEPTED_STATUSES).order_by("-pk")
    )
    jobs = {
        *accepted_jobs.filter(origin=world)[:MAX_PAST_JOBS],
        *accepted_jobs.filter(destination=world)[:MAX_PAST_JOBS],
    }
    landing = Voyage.objects.filter(crew=crew, destination=world).order_by("-pk").first()
    return WorldHistory(
        landing and landing.day, sorted(jobs, key=lambda job: -job.pk)[:MAX_PAST_JOBS]
    )
