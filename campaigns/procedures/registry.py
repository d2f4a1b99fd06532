"""The registry of procedure kinds."""

from typing import Any

import msgspec

from campaigns.journal.state import CrewState
from campaigns.models import JobStatus, Procedure
from campaigns.procedures.haggling import DEAL_KINDS
from campaigns.procedures.kind import ProcedureKind
from campaigns.procedures.month_end import MONTH_END
from campaigns.procedures.work_search import SEARCH_KINDS

PROCEDURE_KINDS: dict[str, ProcedureKind[Any]] = {
    "month_end": MONTH_END,
    **SEARCH_KINDS,
    **DEAL_KINDS,
}


def build_procedure(state: CrewState, kind: str, job_id: int | None = None) -> Procedure:
    """Return a new, unsaved `Procedure`. Raise `ActionRejectedError` if it cannot start now."""
    state.require_no_procedure()
    job = state.get_job(job_id, JobStatus.OFFERED, JobStatus.ABOARD) if kind in DEAL_KINDS else None
    facts = PROCEDURE_KINDS[kind].get_facts(state, job)
    return Procedure(crew=state.crew, kind=kind, job=job, facts=msgspec.to_builtins(facts))
