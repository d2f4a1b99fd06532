"""Resumes a stored procedure, and detects rule changes since it started."""

import msgspec

from campaigns.models import Procedure
from campaigns.procedures.haggling import DEAL_KINDS
from campaigns.procedures.registry import PROCEDURE_KINDS
from rules.errors import ActionRejectedError
from rules.procedure import Prompt, TraitRollPrompt, get_prompt_name

OUTDATED_MESSAGE = (
    "This roll began under other rules, and cannot go on. "
    "The GM can cancel it, which takes back all that it did. Then begin it again."
)


class OutdatedProcedureError(ActionRejectedError):
    """The stored progress is incompatible with the current rules."""


def _matches_stored_state(procedure: Procedure, prompt: Prompt) -> bool:
    progress = procedure.progress
    if procedure.pk and progress.question != get_prompt_name(prompt):
        return False
    if progress.roll and not (procedure.roller_id and isinstance(prompt, TraitRollPrompt)):
        return False
    return (procedure.kind in DEAL_KINDS) == bool(procedure.job_id)


def resume_procedure(procedure: Procedure) -> Prompt:
    """Replay the stored answers and return the open prompt.

    Raise `OutdatedProcedureError` if the replay fails or ends at a different prompt.
    """
    try:
        prompt = PROCEDURE_KINDS[procedure.kind].replay_answers(procedure).open_prompt
    except (LookupError, ValueError, msgspec.ValidationError) as error:
        raise OutdatedProcedureError(OUTDATED_MESSAGE, code="procedure_outdated") from error
    if prompt is None or not _matches_stored_state(procedure, prompt):
        raise OutdatedProcedureError(OUTDATED_MESSAGE, code="procedure_outdated")
    return prompt
