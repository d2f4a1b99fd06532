"""View models for a procedure's open prompt, and previews of a first prompt."""

from collections.abc import Callable
from functools import reduce

from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import Procedure
from campaigns.procedures.registry import PROCEDURE_KINDS, build_procedure
from campaigns.procedures.replay import OUTDATED_MESSAGE, OutdatedProcedureError, resume_procedure
from campaigns.procedures.rollers import Roller, get_default_roller, get_waiting_roll, list_rollers
from campaigns.queries.rolls import SupportRequest, build_support_request
from rules.dice import Check, Outcome
from rules.effects import apply_adjustment
from rules.errors import ActionRejectedError
from rules.odds import compute_roll_odds
from rules.procedure import DicePrompt, LossPrompt, NpcRollPrompt, TraitRollPrompt


class OpenPrompt:
    """Display data for the prompt that a procedure is waiting on.

    At most one of `roll`, `dice`, `npc_check`, `losses` and `rollers` is truthy.
    """

    is_outdated = False

    def __init__(self, state: CrewState, procedure: Procedure) -> None:
        prompt = resume_procedure(procedure)
        kind, progress = PROCEDURE_KINDS[procedure.kind], procedure.progress
        self.job = procedure.job
        self.kind, self.label, self.roll = kind, prompt.label, get_waiting_roll(procedure, prompt)
        throw_count = len(progress.roll.throws) if progress.roll else 0
        # Stable while the prompt is unchanged, so that a live update preserves form input.
        self.id = f"{procedure.prompt_id}-{throw_count}"
        self.dice = prompt.dice if isinstance(prompt, DicePrompt) else ()
        self.dice_names = [f"d{sides}" for sides in self.dice]
        self.is_loss_prompt = isinstance(prompt, LossPrompt)
        self.npc_check: Check | None = None
        self.rollers: list[Roller] = []
        # The character who rolled, requested Support or was selected, and the acting member.
        self.roller, self.member = procedure.roller, procedure.member
        self.member_id = procedure.member_id
        self.support_request: SupportRequest | None = None
        self.describe_outcome: Callable[[Outcome], str] = str
        if isinstance(prompt, NpcRollPrompt):
            self.npc_check = reduce(
                apply_adjustment, progress.preparation.all_adjustments, prompt.check
            )
        elif isinstance(prompt, TraitRollPrompt) and progress.roll:
            self.describe_outcome = prompt.describe_outcome
        elif isinstance(prompt, TraitRollPrompt):
            self.rollers = list_rollers(state, prompt, progress.preparation)
            selected_rollers = [
                roller for roller in self.rollers if roller.character == self.roller
            ]
            if selected_rollers and progress.preparation.wants_help:
                self.support_request = build_support_request(
                    state,
                    procedure.prompt_id,
                    selected_rollers[0].character,
                    selected_rollers[0].request,
                    progress.preparation,
                )

    def get_default_roller(self, access: CrewAccess, state: CrewState) -> Roller | None:
        return get_default_roller(access, state, self.rollers, self.roller, self.member_id)

    def find_better_roller(self, roller: Roller) -> Roller | None:
        """Return another character's `Roller` if its rounded success percentage is higher."""
        best_roller = self.rollers[0]
        has_better_odds = round(
            100 * compute_roll_odds(best_roller.check).pass_probability
        ) > round(100 * compute_roll_odds(roller.check).pass_probability)
        return (
            best_roller if has_better_odds and best_roller.character != roller.character else None
        )

    def build_hint(self, roller: Roller | None) -> str:
        """Describe the dice and modifiers of `roller`, or the plain dice if it is None."""
        if roller is None:
            return " and ".join(self.dice_names)
        character, check = roller.character, roller.check
        modifiers = "".join(
            f", {modifier.value:+d} {modifier.name}" for modifier in check.modifiers
        )
        rerolls = "".join(f", a free reroll from {name}" for name in check.free_rerolls)
        # With a penalty, a d4 can have better odds than a d6. Label it, since it looks wrong.
        is_best_with_smaller_die = roller is self.rollers[0] and any(
            other_roller.check.die > check.die for other_roller in self.rollers
        )
        suffix = " (the best odds)" if is_best_with_smaller_die else ""
        return f"{character}, {check.die}{modifiers}{rerolls}{suffix}"

    @property
    def status_text(self) -> str:
        if self.support_request:
            status = "asks for help" if self.support_request.available_helpers else "to roll"
            return f"{self.roller} {status}"
        if self.roller and self.roll:
            is_final = (
                self.roll.get_benny_restriction(self.roller.bennies) and not self.roll.free_reroll
            )
            return f"{self.roller}: {'keep the result' if is_final else 'Benny or keep'}"
        if self.rollers:
            return f"{self.roller or self.rollers[0].character} to roll"
        return (
            "The GM says what is lost" if self.is_loss_prompt else f"To roll: {self.label.lower()}"
        )


class OutdatedPrompt:
    """Placeholder for the prompt of an outdated procedure, which can only be cancelled."""

    is_outdated = True
    notice = OUTDATED_MESSAGE
    status_text = "The GM must cancel a roll"


def get_open_prompt(state: CrewState) -> OpenPrompt | OutdatedPrompt | None:
    try:
        return OpenPrompt(state, state.procedure) if state.procedure else None
    except OutdatedProcedureError:
        return OutdatedPrompt()


def preview_first_prompt(
    state: CrewState, kind: str, job_id: int | None = None
) -> OpenPrompt | None:
    """Return the first prompt of a `kind` procedure, or None if it cannot start now."""
    try:
        return OpenPrompt(state, build_procedure(state, kind, job_id))
    except ActionRejectedError:
        return None
