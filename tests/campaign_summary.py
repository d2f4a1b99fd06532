"""Summarizes a campaign as plain data that is independent of the storage format."""

import json
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

from django.db import transaction

from campaigns.actions import procedures, undo
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import Campaign, Event, Job, JobStatus, LedgerEntry, Membership, Note, World
from campaigns.procedures.prompts import OpenPrompt
from campaigns.procedures.runner import RollAttempt
from campaigns.queries import history
from rules.characters import SKILLS
from rules.errors import ActionRejectedError

FORMATS_DIRECTORY = Path(__file__).parent / "formats"


def _summarize_roll(roll):
    return {
        "faces": [[list(throw.trait), list(throw.wild)] for throw in roll.throws],
        "totals": [verdict.outcome.total for verdict in roll.verdicts],
        "outcomes": [str(verdict.outcome) for verdict in roll.verdicts],
        "wild kept": [verdict.wild_kept for verdict in roll.verdicts],
        "bonus": roll.verdicts[roll.counts].bonus,
        "counts": roll.counts,
        "result": f"{roll.outcome.total}, {roll.outcome}",
    }


def _summarize_event(event):
    detail = event.parsed_detail
    summary = {
        "text": event.text,
        "secret": event.secret,
        "undone": bool(event.undone_by),
        "lines": list(detail.lines),
        "roll": detail.roll and _summarize_roll(detail.roll),
        "dice": detail.dice and list(detail.dice.values),
        "net": detail.receipt and detail.receipt.net,
        "links": [list(link) for link in detail.links],
    }
    return {name: value for name, value in summary.items() if value}


def _summarize_character(character):
    dice = " ".join(str(character.sheet.get_die(skill)) for skill in list(SKILLS)[:7])
    return [
        character.name,
        character.role,
        dice,
        "Business Administrator" in character.edges,
        character.bennies,
    ]


def _summarize_prompt(state):
    if not state.procedure:
        return None
    prompt = OpenPrompt(state, state.procedure)
    hint = prompt.build_hint(next(iter(prompt.rollers), None))
    return [prompt.label, prompt.status_text, hint, prompt.roll and _summarize_roll(prompt.roll)]


def summarize_crew(crew_id):
    """Return the crew state that is visible to every player."""
    state = CrewState.load(crew_id)
    crew = state.crew
    return {
        "crew": [crew.die, crew.cash, crew.month, crew.day, crew.world.name, crew.lead_raises],
        "ship": [state.ship.name, *state.ship.upgrades],
        "characters": [_summarize_character(character) for character in state.characters],
        "loans": [[str(loan), loan.boost, loan.repayments] for loan in state.loans],
        "jobs": [
            [
                job.title,
                job.status,
                job.route_text,
                job.commission,
                job.price_change,
                job.buyer_found,
            ]
            for job in state.jobs
        ],
        "question": _summarize_prompt(state),
    }


def _list_crews(campaign_id):
    return list(Campaign.objects.get(pk=campaign_id).crews.order_by("pk"))


def _list_world_names(campaign_id):
    return sorted(World.objects.filter(campaign=campaign_id).values_list("name", flat=True))


def summarize_current_state(campaign_id):
    def list_rows(model, *columns, **filters):
        queryset = model.objects.filter(crew__campaign=campaign_id, **filters).order_by("pk")
        return [list(row) for row in queryset.values_list("crew__name", *columns)]

    events = Event.objects.filter(campaign=campaign_id).order_by("revision")
    return {
        "crews": {crew.name: summarize_crew(crew.pk) for crew in _list_crews(campaign_id)},
        "worlds": _list_world_names(campaign_id),
        "prepared": list_rows(Job, "title", "quantity", status=JobStatus.PREPARED),
        "notes": list_rows(Note, "text", "revealed", "job__title"),
        "ledger": list_rows(LedgerEntry, "amount", "balance", "why"),
        "events": [_summarize_event(event) for event in events],
    }


def _finish_procedure(access):
    faces = cycle([3, 1, 2, 2, 3])
    with patch("campaigns.procedures.dice.generate_face", lambda sides: min(sides, next(faces))):
        while (state := CrewState.load(access.crew_id)).procedure:
            prompt, number = OpenPrompt(state, state.procedure), state.crew.question_number
            if prompt.roll:
                procedures.keep_result(access, question_number=number)
            elif prompt.is_loss_prompt:
                procedures.record_losses(access, question_number=number, upgrades=[0])
            else:
                typed = ["3", "2"] if prompt.rollers else ["2"] if prompt.npc_check else []
                if prompt.label.startswith("Sale"):
                    typed = ["2", "6+3"]
                procedures.roll_dice(
                    access, question_number=number, attempt=RollAttempt(typed_faces=typed)
                )


def _cancel_procedure(access):
    state = CrewState.load(access.crew_id)
    if state.procedure:
        undo.cancel_procedure(access, question_number=state.crew.question_number)


def _undo_everything(access):
    while history.get_next_undo(access.member.campaign_id, access.crew_id):
        undo.undo_action(access)


ENDINGS = {
    "finished": _finish_procedure,
    "cancelled": _cancel_procedure,
    "undone": _undo_everything,
}


def _summarize_after(ending, gm):
    """Apply `ENDINGS[ending]` to every crew, and return the resulting summaries."""
    access_by_crew = {crew.name: CrewAccess(gm, crew.pk) for crew in _list_crews(gm.campaign_id)}
    for access in access_by_crew.values():
        ENDINGS[ending](access)
    # Undoing a world is rejected while a prepared job has it as its destination.
    with suppress(ActionRejectedError):
        while ending == "undone" and history.get_next_undo(gm.campaign_id, None):
            undo.undo_action(CrewAccess(gm, gm.crew_id), campaign_wide=True)
    crews = {name: summarize_crew(access.crew_id) for name, access in access_by_crew.items()}
    return {"crews": crews, "worlds": len(_list_world_names(gm.campaign_id))}


def summarize_campaign(campaign_id):
    """Return the current summary and one for each of `ENDINGS`, which are rolled back."""
    gm = (
        Membership.objects.filter(campaign=campaign_id, is_gm=True)
        .select_related("user")
        .earliest("pk")
    )
    summaries = {"reads": summarize_current_state(campaign_id)}
    for ending in ENDINGS:
        with transaction.atomic():
            summaries[ending] = _summarize_after(ending, gm)
            transaction.set_rollback(True)
    return summaries


def load_expected_summary(name):
    return json.loads((FORMATS_DIRECTORY / f"meaning-{name}.json").read_text(encoding="utf-8"))
