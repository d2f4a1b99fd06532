"""Invariants that hold after every change, including corrections, undo and redo.

Only saved rows are checked, so a crew whose stored data already exceeds a limit can still play.
"""

from collections.abc import Collection
from functools import singledispatch

from django.db.models import Q

from campaigns.journal.state import CrewState
from campaigns.models import (
    Campaign,
    Character,
    Crew,
    Damage,
    Favour,
    Job,
    JobStatus,
    JournaledModel,
    Loan,
    Membership,
    Note,
    Procedure,
    Ship,
    World,
)
from rules.business import SWITCH_CHOICES
from rules.errors import ActionRejectedError

MAX_CHARACTER_COUNT = 100
MAX_OPEN_JOB_COUNT = 100
MAX_PREPARED_JOB_COUNT = 200
MAX_NOTE_COUNT = 500
MAX_DAMAGE_COUNT = 30
MAX_FAVOUR_COUNT = 200

FieldNames = Collection[str]


@singledispatch
def check_invariants(row: JournaledModel, changed_fields: FieldNames, state: CrewState) -> None:
    """Reject `row` if it breaks an invariant. For a new row, `changed_fields` has `void`."""


def _require_hold_fits(state: CrewState) -> None:
    if (space := state.space).free_tons < 0:
        raise ActionRejectedError(
            f"That would put {space.loaded_tons} tons in a hold that takes {space.hold_tons}.",
            code="hold_full",
        )


@check_invariants.register
def _check_character(row: Character, changed_fields: FieldNames, state: CrewState) -> None:
    if row.void and row.player_id:
        player = Membership.objects.select_related("user").get(pk=row.player_id)
        raise ActionRejectedError(
            f"{player} plays {row} now. Release the character under Crew first.",
            code="character_in_use",
        )
    has_joined = {"void", "aboard"} & {*changed_fields} and row.aboard and not row.void
    if has_joined and len(state.characters) > MAX_CHARACTER_COUNT:
        raise ActionRejectedError(
            f"That would make {len(state.characters)} characters, "
            f"but a crew list holds at most {MAX_CHARACTER_COUNT}.",
            code="character_limit",
        )


@check_invariants.register
def _check_loan(row: Loan, changed_fields: FieldNames, state: CrewState) -> None:
    if row.boost and sum(1 for loan in state.loans if loan.boost) > 1:
        raise ActionRejectedError(
            "Only one loan can be in its boost month.", code="boost_loan_limit"
        )


@check_invariants.register
def _check_ship(row: Ship, changed_fields: FieldNames, state: CrewState) -> None:
    if "hold_tons" in changed_fields:
        _require_hold_fits(state)


@check_invariants.register
def _check_job(row: Job, changed_fields: FieldNames, state: CrewState) -> None:
    if row.void:
        return
    if row.status == JobStatus.ABOARD:
        _require_hold_fits(state)
    if not {"void", "status"} & {*changed_fields}:
        return
    if row in state.jobs and len(state.jobs) > MAX_OPEN_JOB_COUNT:
        raise ActionRejectedError(
            f"That would make {len(state.jobs)} open jobs and offers, "
            f"but a crew can have at most {MAX_OPEN_JOB_COUNT}.",
            code="job_limit",
        )
    prepared_jobs = Job.objects.filter(crew=state.crew, status=JobStatus.PREPARED)
    if row.status == JobStatus.PREPARED and prepared_jobs.count() > MAX_PREPARED_JOB_COUNT:
        raise ActionRejectedError(
            f"That would make {prepared_jobs.count()} prepared jobs, "
            f"but the limit is {MAX_PREPARED_JOB_COUNT}. Offer or discard some.",
            code="prepared_job_limit",
        )


@check_invariants.register
def _check_damage(row: Damage, changed_fields: FieldNames, state: CrewState) -> None:
    if len(state.damage) > MAX_DAMAGE_COUNT:
        raise ActionRejectedError(
            f"That would make {len(state.damage)} kinds of damage, "
            f"but the limit is {MAX_DAMAGE_COUNT}. Mend some first.",
            code="damage_limit",
        )
    # Rolls identify effects by name, so names must be unique.
    if row in state.damage and sum(damage.name == row.name for damage in state.damage) > 1:
        raise ActionRejectedError(
            f"“{row}” is on record already. Give this damage another name.",
            code="damage_name_taken",
        )


@check_invariants.register
def _check_favour(row: Favour, changed_fields: FieldNames, state: CrewState) -> None:
    is_created = "void" in changed_fields and not row.void
    open_favours = Favour.objects.filter(crew=state.crew, settled=False)
    if is_created and open_favours.count() > MAX_FAVOUR_COUNT:
        raise ActionRejectedError(
            f"That would make {open_favours.count()} open favours, "
            f"but the limit is {MAX_FAVOUR_COUNT}. Settle some first.",
            code="favour_limit",
        )


@check_invariants.register
def _check_note(row: Note, changed_fields: FieldNames, state: CrewState) -> None:
    is_created = "void" in changed_fields and not row.void
    notes = Note.objects.filter(crew=state.crew)
    if is_created and notes.count() > MAX_NOTE_COUNT:
        raise ActionRejectedError(
            f"That would make {notes.count()} notes, "
            f"but the limit is {MAX_NOTE_COUNT} a crew. Discard some first.",
            code="note_limit",
        )


@check_invariants.register
def _check_world(row: World, changed_fields: FieldNames, state: CrewState) -> None:
    if not row.void:
        return
    crews = Crew.objects.filter(campaign=row.campaign_id)
    crews_at_world = crews.filter(Q(world=row) | Q(bound_for=row))
    if crew := crews_at_world.select_related("world", "bound_for").first():
        raise ActionRejectedError(
            f"{crew} is {crew.location_text}, so the world stays. Move the ship first.",
            code="world_has_ship",
        )
    open_jobs = Job.objects.filter(
        crew__in=crews, status__in=[JobStatus.PREPARED, JobStatus.OFFERED, JobStatus.ABOARD]
    )
    # A prepared job takes its origin from wherever it is offered.
    references_world = (
        Q(destination=row) | Q(waits_at=row) | (Q(origin=row) & ~Q(status=JobStatus.PREPARED))
    )
    if job := open_jobs.filter(references_world).first():
        raise ActionRejectedError(
            f"{job} goes to or from {row}, so the world stays. Close that job first.",
            code="world_has_job",
        )


@check_invariants.register
def _check_campaign(row: Campaign, changed_fields: FieldNames, state: CrewState) -> None:
    active_procedures = Procedure.objects.filter(crew__campaign=row, undone_by=None).select_related(
        "crew"
    )
    if "economy" in changed_fields and active_procedures.exists():
        raise ActionRejectedError(
            "A roll is under way. Finish it before changing the rules in use.",
            code="procedure_in_progress",
        )
    # A month end uses the switches that were set when it started.
    if SWITCH_CHOICES.keys() & {*changed_fields} and (
        month_end := active_procedures.filter(kind="month_end").first()
    ):
        raise ActionRejectedError(
            f"A month end is under way for {month_end.crew}. "
            "Finish or cancel it before changing a switch.",
            code="month_end_in_progress",
        )
