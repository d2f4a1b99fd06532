"""Lists the pending rolls and decisions that are waiting for one member."""

from collections.abc import Iterator, Sequence

from campaigns.journal.access import CrewAccess
from campaigns.procedures.prompts import OpenPrompt, OutdatedPrompt
from campaigns.queries.rolls import CallSummary, SupportRequest


def _list_support_turns(
    access: CrewAccess, support_request: SupportRequest | None
) -> Iterator[str]:
    if (
        support_request
        and not access.plays_character(support_request.roller)
        and any(map(access.plays_character, support_request.available_helpers))
    ):
        yield f"{support_request.roller} asks for help"


def _list_procedure_turns(access: CrewAccess, prompt: OpenPrompt) -> Iterator[str]:
    yield from _list_support_turns(access, prompt.support_request)
    if prompt.roll and prompt.roller:
        if access.plays_character(prompt.roller) or prompt.member_id == access.member.pk:
            yield "Keep or reroll"
    elif prompt.rollers:
        candidates = [roller.character for roller in prompt.rollers]
        character = prompt.roller if prompt.roller in candidates else candidates[0]
        if character and (
            access.plays_character(character) or (access.is_gm and not character.player_id)
        ):
            yield f"Roll for {character}"
    elif access.is_gm and (prompt.is_loss_prompt or prompt.npc_check):
        yield prompt.status_text


def list_turns(
    access: CrewAccess,
    prompt: OpenPrompt | OutdatedPrompt | None,
    calls: Sequence[CallSummary],
) -> Iterator[str]:
    """Yield a short label for each roll or decision that is waiting for `access.member`."""
    if isinstance(prompt, OpenPrompt):
        yield from _list_procedure_turns(access, prompt)
    for call_summary in calls:
        if access.plays_character(call_summary.character):
            yield f"Roll {call_summary.call.trait}"
        yield from _list_support_turns(access, call_summary.support_request)
