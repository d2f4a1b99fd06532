"""What a crew can do with each job at its current location. Shared by actions and views."""

from collections.abc import Sequence

from campaigns.journal.state import CrewState
from campaigns.models import Damage, Job, JobStatus, World
from rules.damage import GRADES_BY_REPAIR
from rules.errors import ActionRejectedError
from rules.worlds import DAYS_PER_WEEK


def require_deliverable(state: CrewState, job: Job) -> None:
    if job.is_lot:
        raise ActionRejectedError(
            "A speculative lot is sold, not delivered. Find a buyer first.",
            code="lot_not_deliverable",
        )
    if job.kind == "salvage" and not job.recovered:
        raise ActionRejectedError(
            f"Recover it at {job.destination} first; then this is due at {job.origin}.",
            code="salvage_not_recovered",
        )
    if not job.chance_find and job.next_stop != state.crew.world:
        raise ActionRejectedError(
            f"The ship is at {state.crew.world}, and this is due at {job.next_stop}.",
            code="wrong_world",
        )


def require_recoverable(state: CrewState, job: Job) -> None:
    if job.kind != "salvage" or job.recovered:
        raise ActionRejectedError(
            "There is nothing to recover for this job.", code="nothing_to_recover"
        )
    if job.destination != state.crew.world:
        raise ActionRejectedError(
            f"The ship is at {state.crew.world}, and the wreck is at {job.destination}.",
            code="wrong_world",
        )


def list_destinations(job: Job, worlds: Sequence[World]) -> list[World]:
    """Return `job`'s valid destinations. A rolled offer is limited to its region, if possible."""
    candidates = [world for world in worlds if world != job.origin and not world.retired]
    if job.status == JobStatus.OFFERED:
        candidates = [world for world in candidates if world.region == job.region] or candidates
    return [world for world in worlds if world in candidates or world == job.destination]


def list_due_jobs(state: CrewState) -> list[Job]:
    if not state.crew.port:
        return []
    local_jobs = [
        job for job in state.jobs_aboard if job.chance_find or job.next_stop == state.crew.port
    ]
    return [job for job in local_jobs if job.kind != "salvage" or job.recovered]


def list_recoverable_jobs(state: CrewState) -> list[Job]:
    wrecks = [job for job in state.jobs_aboard if job.kind == "salvage" and not job.recovered]
    return [job for job in wrecks if job.destination == state.crew.port]


def group_jobs_by_stop(state: CrewState) -> dict[World | None, list[Job]]:
    """Group jobs aboard by next stop. Lots and chance finds come last, under None."""
    stops: dict[World | None, list[Job]] = {}
    for job in sorted(state.jobs_aboard, key=lambda job: not job.needs_destination):
        stops.setdefault(job.next_stop, []).append(job)
    return stops


def get_max_quantity(state: CrewState, job: Job) -> int:
    """Return how much of `job.quantity` fits in the free berths and hold space."""
    max_quantity = job.quantity
    if job.berths:
        max_quantity = min(max_quantity, state.space.free_berths)
    if job.tons:
        max_quantity = min(max_quantity, job.quantity * state.space.free_tons // job.tons)
    return max_quantity


def build_departure_warning(state: CrewState) -> str:
    """Return a confirmation prompt if the crew has unfinished business here, otherwise ""."""
    unfinished = {
        "work to deliver": [job for job in list_due_jobs(state) if not job.chance_find],
        "salvage to recover": list_recoverable_jobs(state),
        "an offer": state.offers,
        "a lead": state.crew.lead,
        "a buyer": any(job.buyer_found for job in state.jobs_aboard),
    }
    summary = ", and ".join(label for label, is_present in unfinished.items() if is_present)
    return summary and f"There is still {summary} here. Leave anyway?"


def list_unused_haggles(state: CrewState) -> list[str]:
    """Describe the haggles that are still available and expire on departure."""
    unused = []
    for job in state.jobs_aboard:
        if job.in_port and job.price_change is None and not (job.is_lot or job.kind == "salvage"):
            unused.append(f"the price of {job}")
        if job.in_port and job.commission and not job.commission_haggled:
            unused.append(f"the commission on {job}")
    return unused


def get_days_to(state: CrewState, world: World) -> int:
    """Return the default travel days to `world`. Turning back takes the days already flown."""
    crew = state.crew
    if world == crew.bound_for:
        return crew.days_to_go
    return (
        crew.days_out
        if crew.bound_for and world == crew.world
        else state.get_weeks_to(world) * DAYS_PER_WEEK
    )


def get_max_days_by_job(state: CrewState, world: World) -> dict[Job, int]:
    """Return, for each job not yet late, the most travel days to `world` that keep it on time."""
    today, max_days_by_job = state.crew.day, {}
    for job in state.jobs_aboard:
        if job.destination and job.due_day and not job.get_days_late(today):
            onward_weeks = world != job.destination and state.campaign.get_travel_weeks(
                world, job.destination
            )
            max_days_by_job[job] = job.due_day - today - onward_weeks * DAYS_PER_WEEK
    return max_days_by_job


def find_late_jobs(state: CrewState, world: World, days: int) -> list[Job]:
    """Return the jobs that are on time today but late after `days` of travel to `world`."""
    return [job for job, max_days in get_max_days_by_job(state, world).items() if days > max_days]


def list_repaired_damage(state: CrewState, spend: str) -> list[Damage]:
    return [damage for damage in state.damage if damage.grade in GRADES_BY_REPAIR.get(spend, ())]


def describe_ship_losses(state: CrewState) -> list[str]:
    return [
        *(f"Lost: {asset}" for asset in (*state.ship.upgrades, *state.jobs_aboard)),
        *(f"Gone with the ship: {damage.description}" for damage in state.unmended_damage),
        *(f"Written off: {loan}" for loan in state.loans if loan.repayments),
    ]
