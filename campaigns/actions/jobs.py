"""The job lifecycle, from offer to payment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.changes import describe_change
from campaigns.journal.contact_sync import sync_contacts
from campaigns.journal.payments import book_job_payment
from campaigns.models import EventDetail, Job, JobStatus, RowChange, Topic
from campaigns.queries import port
from rules.errors import ActionRejectedError
from rules.formatting import format_platinum
from rules.worlds import REGIONS


@contextmanager
def begin_trade_action(access: CrewAccess) -> Iterator[Action]:
    with begin_action(access) as action:
        action.require_money_permission()
        action.state.require_no_procedure()
        action.state.require_trade()
        yield action


def list_editable_terms(job: Job, *, gm: bool) -> list[str]:
    """Return the names of the fields of `job` that a GM (if `gm`) or a player may edit."""
    is_offered, is_freight = job.status == JobStatus.OFFERED, job.kind == "freight"
    is_in_rolled_region = job.destination is not None and job.destination.region == job.region
    can_edit_route = job.needs_destination and (gm or (is_offered and is_in_rolled_region))
    editable_by_term = {
        "title": True,
        "client": True,
        "pitch": gm,
        "destination": can_edit_route,
        "weeks": can_edit_route and gm,
        "smuggled": is_offered and job.kind_rules.taxed,
        "illegal": gm,
        "dodges_tax": gm and is_freight,
        "rate": gm,
        "commission": gm,
        "extra_tons": gm and job.kind_rules.unit != "ton",
        "doses_a_ton": gm and job.kind == "doses",
        "buyer_die": gm and job.is_lot,
        "buyer_wild": gm and job.is_lot,
    }
    return [name for name, is_editable in editable_by_term.items() if is_editable]


def require_tax_to_dodge(job: Job) -> None:
    """Reject `job.dodges_tax` if neither end of the route is an Alliance world."""
    if job.dodges_tax and not job.build_deal().alliance_ends:
        raise ActionRejectedError(
            "Neither end is an Alliance world, so there is no tax to dodge.", code="no_tax_to_dodge"
        )


def apply_terms(action: Action, job: Job, terms: Mapping[str, Any]) -> RowChange | None:
    """Validate and save `terms` on `job`.

    `weeks` resets to its default if it is None, or omitted when an offer's destination changes.
    """
    weeks = terms.get("weeks")
    terms = {name: value for name, value in terms.items() if getattr(job, name) != value}
    for name in terms.keys() - list_editable_terms(job, gm=action.access.is_gm):
        label = Job._meta.get_field(name).verbose_name  # type: ignore[union-attr]
        if name in list_editable_terms(job, gm=True):
            raise ActionRejectedError(f"Only the GM can set “{label}” here.", code="gm_required")
        raise ActionRejectedError(
            f"“{label}” cannot be set on this job now.", code="term_not_editable"
        )
    if world := terms.get("destination"):
        is_unlisted = world not in port.list_destinations(job, action.state.worlds)
        if is_unlisted and job.status == JobStatus.OFFERED and job.region not in ("", world.region):
            raise ActionRejectedError(
                f"This job goes to the {REGIONS[job.region]}, and {world} is not there.",
                code="destination_outside_region",
            )
        if job.status == JobStatus.OFFERED and weeks is None:
            terms["weeks"] = None
    for name, value in terms.items():
        setattr(job, name, value)
    job.set_default_weeks(action.campaign)
    change = action.save_row(job)
    # A world may have left the Alliance, so revalidate an accepted job only if these change.
    if job.status == JobStatus.OFFERED or terms.keys() & {"destination", "dodges_tax"}:
        require_tax_to_dodge(job)
    return change


def set_terms(access: CrewAccess, *, job_id: int, terms: Mapping[str, Any]) -> None:
    with begin_trade_action(access) as action:
        job = action.state.get_job(job_id, JobStatus.OFFERED, JobStatus.ABOARD)
        change = apply_terms(action, job, terms)
        if lines := describe_change(job, change):
            sync_contacts(action, job, change)
            action.log_event(
                Topic.WORK, f"New terms for {job}.", EventDetail(lines=tuple(lines.values()))
            )


def accept_offer(
    access: CrewAccess, *, job_id: int, quantity: int | None = None, terms: Mapping[str, Any] = {}
) -> None:
    with begin_trade_action(access) as action:
        job = action.state.get_job(job_id, JobStatus.OFFERED)
        change_lines = describe_change(job, apply_terms(action, job, terms))
        if quantity is not None:
            if not 1 <= quantity <= job.quantity:
                raise ActionRejectedError(
                    f"The number of {job.kind_rules.unit}s to take is {quantity}, "
                    f"but the crew can take from 1 to {job.quantity} of this offer.",
                    code="quantity_out_of_range",
                )
            job.quantity, job.extra_tons = quantity, job.copy_with_quantity(quantity).extra_tons
        action.state.space.require_room(job.tons, job.berths)
        job.accepted_day = action.crew.day
        action.update_row(job, status=JobStatus.ABOARD, smuggled=job.smuggled or job.dodges_tax)
        sync_contacts(action, job)
        lines = [job.route_text, *change_lines.values()]
        if not job.is_lot:
            receipt, base_earning = job.receipt, job.receipt.earnings[0]
            lines += [
                f"{base_earning.label}: {format_platinum(base_earning.amount)}",
                f"Take-home: {format_platinum(receipt.net)}",
            ]
        if job.due_day:
            lines.append(f"Due on day {job.due_day}")
        if job.violation_text:
            lines.append(job.violation_text.capitalize())
        action.log_event(Topic.WORK, f"Taken on: {job}.", EventDetail(lines=tuple(lines)))


def decline_offer(access: CrewAccess, *, job_id: int) -> None:
    with begin_trade_action(access) as action:
        job = action.state.get_job(job_id, JobStatus.OFFERED)
        action.update_row(job, status=JobStatus.DECLINED)
        action.log_event(Topic.WORK, f"Declined: {job}.")


def set_favoured_offer(access: CrewAccess, *, job_id: int, favoured: bool) -> None:
    """Set or clear the member's one favoured offer. It is advisory, and not undoable."""
    with begin_action(access) as action:
        job, member = (
            action.state.get_job(job_id, JobStatus.OFFERED),
            action.get_member(access.member.pk),
        )
        if favoured != (member.favours_id == job.pk):
            member.favours = job if favoured else None
            member.save(update_fields=["favours"])
            verb = "favours" if favoured else "no longer favours"
            action.log_event(Topic.WORK, f"{access.name} {verb}: {job}.", undoable=False)


def add_chance_find(access: CrewAccess, *, title: str, rate: int, extra_tons: int = 0) -> None:
    with begin_trade_action(access) as action:
        action.require_gm("put a chance find aboard")
        job = Job(
            crew=action.crew, kind="salvage", status=JobStatus.ABOARD, origin=action.crew.world
        )
        job.chance_find = job.recovered = True
        action.state.space.require_room(extra_tons, 0)
        action.update_row(job, title=title, rate=rate, extra_tons=extra_tons, in_port=False)
        detail = EventDetail(
            lines=(f"Worth {format_platinum(rate)} at any world, before haggling",)
        )
        action.log_event(Topic.WORK, f"A chance find: {job}.", detail)


def close_unpaid_job(access: CrewAccess, *, job_id: int, fate: str, story: str = "") -> None:
    """Close a job without payment. `fate` is its final `JobStatus`."""
    with begin_trade_action(access) as action:
        if fate != JobStatus.ABANDONED:
            action.require_gm("say that work is lost or seized")
        job = action.state.get_job(job_id, JobStatus.ABOARD)
        action.update_row(job, status=fate)
        detail = EventDetail(lines=(story,) if story else ())
        action.log_event(Topic.WORK, f"{job.get_status_display()}: {job}.", detail)


def recover_salvage(access: CrewAccess, *, job_id: int) -> None:
    with begin_action(access) as action:
        action.state.require_no_procedure()
        action.state.require_port()
        job = action.state.get_job(job_id, JobStatus.ABOARD)
        port.require_recoverable(action.state, job)
        action.update_row(job, recovered=True)
        action.log_event(Topic.WORK, f"Recovered: {job}. It is due at {job.origin}.")


def deliver_jobs(access: CrewAccess, *, job_id: int | None = None) -> None:
    """Deliver `job_id` or, if it is None, every job that is due at the current world."""
    with begin_trade_action(access) as action:
        state = action.state
        state.require_port()
        due_jobs = (
            [state.get_job(job_id, JobStatus.ABOARD)] if job_id else port.list_due_jobs(state)
        )
        if not due_jobs:
            raise ActionRejectedError(f"Nothing is due at {action.crew.world}.", code="nothing_due")
        old_cash = action.crew.cash
        for job in due_jobs:
            port.require_deliverable(state, job)
            action.update_row(job, status=JobStatus.DELIVERED)
            book_job_payment(action, job, "Delivered", job.receipt)
        if len(due_jobs) > 1:
            total = format_platinum(action.crew.cash - old_cash)
            links = tuple((job.title, job.rolls[-1][1]) for job in due_jobs)
            text = f"{len(due_jobs)} deliveries at {action.crew.world} come to {total}."
            action.log_event(Topic.CASH, text, EventDetail(links=links))
