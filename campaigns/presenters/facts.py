"""Preconditions for optimistic concurrency: the displayed values that a form depends on.

A subject is a key of `SUBJECTS`, or `name:id` for a row. Its facts map labels to values, both
worded for the rejection message. The form submits them, and `check_preconditions` compares them
with the current ones.
"""

import re
from collections.abc import Callable

from campaigns.journal.action import get_field_label
from campaigns.journal.changes import format_field
from campaigns.journal.state import CrewState
from campaigns.models import Job, World
from campaigns.queries import port
from campaigns.queries.payments import find_correctable_payments
from campaigns.queries.rolls import build_call_request
from campaigns.queries.secrets import get_notes, get_prepared_jobs
from rules.business import SWITCH_CHOICES
from rules.formatting import format_platinum
from rules.worlds import REGIONS

Facts = dict[str, str]
JOB_TERM_FIELDS = (
    *("status", "title", "quantity", "weeks", "rate", "commission"),
    *("price_change", "illegal", "dodges_tax", "smuggled", "extra_tons", "doses_a_ton"),
    *("buyer_die", "buyer_wild"),
)


def _get_world_facts(world: World) -> Facts:
    """Return the settings of `world` that determine tax, travel time and the Rim's penalty."""
    return {world.name: f"{REGIONS[world.region]}, {'Alliance' if world.alliance else 'no tax'}"}


def _get_course_facts(state: CrewState, world_id: int) -> Facts:
    for world in state.worlds:
        if world.pk == world_id:
            late_jobs = port.find_late_jobs(state, world, days := port.get_days_to(state, world))
            return _get_world_facts(world) | {
                f"Days to {world}": str(days),
                "Work that will be late": ", ".join(map(str, late_jobs)) or "none",
            }
    return {}


def _get_port_facts(state: CrewState) -> Facts:
    crew = state.crew
    return {"The ship": crew.location_text, "The day": str(crew.day)} | _get_world_facts(crew.world)


def _get_departure_facts(state: CrewState) -> Facts:
    pending_jobs = [*port.list_due_jobs(state), *port.list_recoverable_jobs(state), *state.offers]
    lead = ["a lead"] if state.crew.lead else []
    return {"Left to do here": ", ".join([*map(str, pending_jobs), *lead]) or "none"}


def _get_delivery_facts(state: CrewState) -> Facts:
    due = (f"{job} for {format_platinum(job.receipt.net)}" for job in port.list_due_jobs(state))
    return {"Due here": ", ".join(due) or "nothing"}


def _get_voyage_facts(state: CrewState) -> Facts:
    return _get_port_facts(state) | {"Days to go": str(state.crew.days_to_go)}


def _get_damage_facts(state: CrewState) -> Facts:
    return {"Damage": ", ".join(damage.description for damage in state.damage) or "none"}


def _get_cash_facts(state: CrewState) -> Facts:
    return {"Cash": format_platinum(state.crew.cash)}


def _get_search_facts(state: CrewState) -> Facts:
    return _get_port_facts(state) | {"Searches left": str(state.crew.searches)}


def _get_benny_facts(state: CrewState) -> Facts:
    return {f"{character}'s Bennies": str(character.bennies) for character in state.characters}


def _get_month_facts(state: CrewState) -> Facts:
    return {"The month": str(state.crew.month)}


def _get_business_facts(state: CrewState) -> Facts:
    campaign = state.campaign
    return _get_month_facts(state) | {
        "The Business die": state.crew.die,
        "Upgrades": str(len(state.ship.upgrades)),
        "Open loans": str(len(state.loans)),
        **{
            get_field_label(campaign, name): format_field(campaign, name) for name in SWITCH_CHOICES
        },
    }


def _get_term_facts(job: Job) -> Facts:
    facts = {get_field_label(job, name): format_field(job, name) for name in JOB_TERM_FIELDS}
    return facts | {"Destination": job.destination.description if job.destination else "none"}


def _get_job_facts(state: CrewState, pk: int) -> Facts:
    for job in state.jobs:
        if job.pk == pk:
            weeks = {"Weeks of travel": str(job.get_travel_weeks(state.campaign))}
            return _get_term_facts(job) | _get_world_facts(job.origin) | weeks
    return {}


def _get_prepared_job_facts(state: CrewState, pk: int) -> Facts:
    return next(map(_get_term_facts, get_prepared_jobs(state.crew.pk).filter(pk=pk)), {})


def _get_note_facts(state: CrewState, pk: int) -> Facts:
    note = get_notes(state.crew.pk, gm=True).filter(pk=pk).first()
    return {"The note": note.text} if note else {}


def _get_payment_facts(state: CrewState, revision: int) -> Facts:
    return {
        f"The payment of entry {payment.event.revision} for {payment.account}": format_platinum(
            payment.amount
        )
        for payment in find_correctable_payments(state.crew, revision)
    }


def _get_player_facts(state: CrewState, pk: int) -> Facts:
    characters = (character for character in state.characters if character.pk == pk)
    return {f"{character}'s player": str(character.player or "nobody") for character in characters}


def _get_member_facts(state: CrewState, pk: int) -> Facts:
    members = state.campaign.members.filter(pk=pk).select_related("user", "crew")
    return {f"{member}'s crew": member.crew.name for member in members}


def _get_call_facts(state: CrewState, pk: int) -> Facts:
    for call in state.calls:
        if call.pk == pk:
            check = state.build_check(
                state.get_character(call.character_id),
                build_call_request(call),
                call.preparation.all_adjustments,
            )
            return {"Modifiers": ", ".join(map(str, check.modifiers)) or "none"}
    return {}


SUBJECTS: dict[str, Callable[..., Facts]] = {
    "port": _get_port_facts,
    "unfinished": _get_departure_facts,
    "voyage": _get_voyage_facts,
    "damage": _get_damage_facts,
    "due": _get_delivery_facts,
    "cash": _get_cash_facts,
    "searches": _get_search_facts,
    "bennies": _get_benny_facts,
    "month": _get_month_facts,
    "venture": _get_business_facts,
}
ROW_SUBJECTS = {
    "job": _get_job_facts,
    "player": _get_player_facts,
    "call": _get_call_facts,
    "course": _get_course_facts,
}
SECRET_ROW_SUBJECTS = {
    "prepared": _get_prepared_job_facts,
    "note": _get_note_facts,
    "member": _get_member_facts,
    "payments": _get_payment_facts,
}


def get_facts(state: CrewState, subject: str, *, gm: bool) -> Facts:
    """Return the facts of `subject`. A missing row has none, so the action reports that error."""
    name, _, pk = subject.partition(":")
    row_subjects = ROW_SUBJECTS | SECRET_ROW_SUBJECTS if gm else ROW_SUBJECTS
    if name in row_subjects and re.fullmatch("[0-9]{1,18}", pk):
        return row_subjects[name](state, int(pk))
    return SUBJECTS[name](state) if name in SUBJECTS else {}
