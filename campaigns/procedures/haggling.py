"""Preconditions and consequence handlers for haggling and selling."""

from typing import Any

from campaigns.journal.action import Action
from campaigns.journal.contact_sync import choose_contact_name, sync_contacts
from campaigns.journal.payments import book_job_payment
from campaigns.journal.state import CrewState
from campaigns.models import EventDetail, Job, JobStatus, Procedure, Topic
from campaigns.procedures import dice
from campaigns.procedures.kind import ProcedureKind, apply_consequence
from campaigns.procedures.work_search import FURTHER_DOSES
from campaigns.queries import port
from rules import haggling, receipts
from rules.dice import Check, Die
from rules.errors import ActionRejectedError


def _require_job_in_port(state: CrewState, job: Job | None) -> Job:
    state.require_port()
    assert job, "A procedure in DEAL_KINDS requires a job"
    return job


def _require_not_departed(job: Job) -> None:
    if not job.in_port:
        raise ActionRejectedError(
            f"Too late: that is haggled before the ship leaves {job.origin}.",
            code="haggle_too_late",
        )


def _get_price_facts(state: CrewState, job: Job | None) -> str:
    job = _require_job_in_port(state, job)
    if job.is_lot:
        raise ActionRejectedError(
            "A speculative lot has no price to haggle. The sale decides it.",
            code="lot_has_no_price",
        )
    if job.price_change is not None:
        raise ActionRejectedError(
            "This price has been haggled over already.", code="price_already_haggled"
        )
    if job.kind != "salvage":
        _require_not_departed(job)
    elif job not in port.list_due_jobs(state):
        raise ActionRejectedError(
            f"Salvage is haggled over when it is brought back to {job.origin}.",
            code="salvage_not_returned",
        )
    return job.title


def _get_commission_facts(state: CrewState, job: Job | None) -> int:
    job = _require_job_in_port(state, job)
    if job.commission_haggled:
        raise ActionRejectedError(
            "This commission has been haggled over already.", code="commission_already_haggled"
        )
    if not job.commission:
        raise ActionRejectedError("There is no middleman in this deal.", code="no_middleman")
    _require_not_departed(job)
    return job.commission


def _require_sellable_lot(state: CrewState, job: Job | None) -> Job:
    job = _require_job_in_port(state, job)
    if not job.is_lot:
        raise ActionRejectedError("Only a speculative lot needs a buyer.", code="lot_required")
    state.get_job(job.pk, JobStatus.ABOARD)
    if job.origin == state.crew.world:
        raise ActionRejectedError(
            f"This was bought at {job.origin}. It sells at any other world.", code="lot_at_origin"
        )
    return job


def _get_buyer_search_facts(state: CrewState, job: Job | None) -> str:
    if _require_sellable_lot(state, job).buyer_found:
        raise ActionRejectedError("This lot has a buyer already.", code="buyer_already_found")
    return state.crew.world.region


def _get_sale_facts(state: CrewState, job: Job | None) -> Check:
    job = _require_sellable_lot(state, job)
    if not job.buyer_found:
        raise ActionRejectedError("Find a buyer for this lot first.", code="buyer_required")
    return haggling.build_buyer_check(Die.parse(job.buyer_die), job.buyer_wild)


DEAL_KINDS: dict[str, ProcedureKind[Any]] = {
    "haggle_price": ProcedureKind(
        "Haggle",
        Topic.DEALING,
        haggling.haggle_price,
        str,
        _get_price_facts,
        is_money_decision=True,
    ),
    "haggle_commission": ProcedureKind(
        "Haggle",
        Topic.DEALING,
        haggling.haggle_commission,
        int,
        _get_commission_facts,
        is_money_decision=True,
    ),
    "find_buyer": ProcedureKind(
        "Search for a buyer", Topic.DEALING, haggling.find_buyer, str, _get_buyer_search_facts
    ),
    "sell": ProcedureKind(
        "Sale", Topic.DEALING, haggling.sell_lot, Check, _get_sale_facts, is_money_decision=True
    ),
    "further_doses": FURTHER_DOSES,
}


def _update_job(
    action: Action, procedure: Procedure, roll_label: str, text: str, **values: object
) -> None:
    """Set `values` on the procedure's job, link this action as `roll_label`, and log `text`."""
    job = action.state.get_job(procedure.job_id, JobStatus.OFFERED, JobStatus.ABOARD)
    action.update_row(job, rolls=[*job.rolls, [roll_label, action.id]], **values)
    action.log_event(Topic.DEALING, f"{job}: {text}.")


@apply_consequence.register
def _apply_price(consequence: haggling.PriceAgreed, action: Action, procedure: Procedure) -> None:
    _update_job(
        action, procedure, "Price", str(consequence).lower(), price_change=consequence.change
    )


@apply_consequence.register
def _apply_commission(
    consequence: haggling.CommissionAgreed, action: Action, procedure: Procedure
) -> None:
    text = str(consequence).lower()
    _update_job(
        action, procedure, "Commission", text, commission=consequence.rate, commission_haggled=True
    )


@apply_consequence.register
def _apply_buyer_found(
    consequence: haggling.BuyerFound, action: Action, procedure: Procedure
) -> None:
    buyer = choose_contact_name(action, dice.generate_face)
    text = f"a buyer is found, {buyer}" if buyer else "a buyer is found"
    _update_job(action, procedure, "Finding the buyer", text, buyer_found=True, buyer=buyer)


@apply_consequence.register
def _apply_round_end(
    consequence: haggling.RoundEnded, action: Action, procedure: Procedure
) -> None:
    action.log_event(
        Topic.DEALING, f"{consequence}.", EventDetail(count=consequence.crew - consequence.buyer)
    )


@apply_consequence.register
def _apply_sale(consequence: haggling.Sold, action: Action, procedure: Procedure) -> None:
    job = action.state.get_job(procedure.job_id, JobStatus.ABOARD)
    action.update_row(job, status=JobStatus.SOLD, rolls=[*job.rolls, ["The sale", action.id]])
    sync_contacts(action, job)
    book_job_payment(
        action,
        job,
        "Sold",
        receipts.build_sale_receipt(job.build_deal(action.crew.world), consequence),
    )
