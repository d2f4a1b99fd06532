"""Advances a procedure by one answer, and applies the consequences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import msgspec

from campaigns.journal.action import Action
from campaigns.models import Character, Event, EventDetail, Procedure
from campaigns.models.procedures import Preparation
from campaigns.procedures import amendments, dice, support
from campaigns.procedures.amendments import Amendment
from campaigns.procedures.kind import apply_consequence
from campaigns.procedures.registry import PROCEDURE_KINDS
from campaigns.procedures.replay import resume_procedure
from campaigns.procedures.rollers import Roller, get_default_roller, get_waiting_roll, list_rollers
from rules.dice import Check, TraitRoll, evaluate_throw
from rules.effects import Adjustment, apply_adjustment
from rules.errors import ActionRejectedError
from rules.procedure import (
    DicePrompt,
    NpcRollPrompt,
    Prompt,
    PromptAnswer,
    TraitRollPrompt,
    get_prompt_name,
)


@dataclass(frozen=True)
class RollAttempt:
    """Options for one roll. The defaults select the default roller and random dice."""

    # A `Roller.key`.
    roller_key: str = ""
    typed_faces: dice.TypedFaces = ()
    adjustments: Sequence[Adjustment] = ()


class ProcedureRunner:
    """Modifies a procedure within one action. Call `save_progress` to persist the changes."""

    def __init__(self, action: Action, procedure: Procedure) -> None:
        self.action = action
        self.procedure = procedure
        self.prompt: Prompt | None = resume_procedure(procedure)
        self.progress = procedure.progress
        self.kind = PROCEDURE_KINDS[procedure.kind]
        action.id = procedure.action

    @property
    def preparation(self) -> Preparation:
        return self.progress.preparation

    @property
    def label(self) -> str:
        return self.prompt.label if self.prompt else self.kind.title

    @property
    def roller(self) -> Character | None:
        return self.procedure.roller

    def log_event(
        self, text: str, detail: EventDetail, character: Character | None = None
    ) -> Event:
        return self.action.log_event(self.kind.topic, text, detail, character=character)

    def _require_no_waiting_roll(self) -> None:
        if self.progress.roll:
            raise ActionRejectedError(
                "The dice are down. Reroll, or keep the result.", code="already_rolled"
            )

    def _select_roller(self, prompt: TraitRollPrompt, key: str) -> Roller:
        access, state = self.action.access, self.action.state
        rollers = list_rollers(state, prompt, self.preparation)
        default_roller = get_default_roller(
            access, state, rollers, self.roller, self.procedure.member_id
        )
        if (
            selected_roller := next((roller for roller in rollers if roller.key == key), None)
            if key
            else default_roller
        ):
            return selected_roller
        if rollers and not key:
            raise ActionRejectedError(
                f"This is {self.roller or rollers[0].character}'s roll. "
                "To roll for a crewmate, choose them from the list.",
                code="roller_not_selected",
            )
        raise ActionRejectedError(
            "That character cannot make this roll. Choose one from the list.",
            code="roller_ineligible",
        )

    def _build_check(self, attempt: RollAttempt) -> Check:
        """Return the check for `attempt`, including the stored adjustments."""
        if isinstance(self.prompt, TraitRollPrompt):
            return self._select_roller(self.prompt, attempt.roller_key).check
        if isinstance(self.prompt, NpcRollPrompt):
            return reduce(apply_adjustment, self.preparation.all_adjustments, self.prompt.check)
        raise ActionRejectedError(
            "A modifier goes on a trait roll, and this is none.", code="modifier_not_applicable"
        )

    def store_adjustments(self, attempt: RollAttempt) -> list[str]:
        """Store `attempt.adjustments` without rolling. Return a description of each one stored."""
        self._require_no_waiting_roll()
        if attempt.adjustments and isinstance(self.prompt, NpcRollPrompt):
            self.action.require_gm("put a modifier on the other side's roll")
        elif attempt.adjustments and self.roller and not attempt.roller_key:
            amendments.require_roll_permission(self.action, self.roller, self.procedure.member_id)
        descriptions = []
        for adjustment in attempt.adjustments:
            check = self._build_check(attempt)
            # The form lists the default roller's Edges. Skip those that this roller lacks.
            if adjustment.modifier.source != "edge" or apply_adjustment(check, adjustment) != check:
                amendments.store_adjustment(self.action, self.preparation, check, adjustment)
                descriptions.append(str(adjustment))
        return descriptions

    def store_roller(self, attempt: RollAttempt) -> None:
        """Store the selected character on the procedure, unless it is the default roller."""
        if isinstance(self.prompt, TraitRollPrompt):
            state = self.action.state
            character = self._select_roller(self.prompt, attempt.roller_key).character
            rollers = list_rollers(state, self.prompt, self.preparation)
            access = self.action.access
            default_roller = get_default_roller(
                access, state, rollers, self.roller, self.procedure.member_id
            )
            if default_roller is None or default_roller.character != character:
                self.procedure.roller, self.procedure.member = character, access.member

    def request_support(self, attempt: RollAttempt) -> None:
        self.store_adjustments(attempt)
        selected_roller = isinstance(self.prompt, TraitRollPrompt) and self._select_roller(
            self.prompt, attempt.roller_key
        )
        if not (selected_roller and selected_roller.request.takes_support):
            raise ActionRejectedError("This roll takes no Support.", code="support_not_applicable")
        support.request_support(self.action, self.preparation)
        self.procedure.roller, self.procedure.member = (
            selected_roller.character,
            self.action.access.member,
        )
        self.log_event(f"{self.label}: {selected_roller.character} asks for help.", EventDetail())

    def roll_dice(self, attempt: RollAttempt) -> None:
        prompt = self.prompt
        self.store_adjustments(attempt)
        if isinstance(prompt, DicePrompt):
            plain_roll = dice.throw_plain_dice(self.action, prompt.dice, attempt.typed_faces)
            self.log_event(
                f"{prompt.label}: {prompt.describe_faces(plain_roll.values)}.",
                EventDetail(dice=plain_roll),
            )
            self.submit_answer(PromptAnswer(faces=plain_roll.values), is_typed=plain_roll.typed)
        elif isinstance(prompt, NpcRollPrompt):
            check = self._build_check(attempt)
            roll = evaluate_throw(
                check, dice.throw_trait_dice(self.action, check, attempt.typed_faces)
            )
            self.log_event(f"{prompt.label}: {dice.format_result(roll)}.", EventDetail(roll=roll))
            self.submit_answer(
                PromptAnswer(outcome=roll.outcome), is_typed=bool(attempt.typed_faces)
            )
        elif isinstance(prompt, TraitRollPrompt):
            selected_roller = self._select_roller(prompt, attempt.roller_key)
            roll = evaluate_throw(
                selected_roller.check,
                dice.throw_trait_dice(self.action, selected_roller.check, attempt.typed_faces),
            )
            text = f"{prompt.label}: {selected_roller.character} rolls {dice.format_result(roll)}."
            self.log_event(text, EventDetail(roll=roll), selected_roller.character)
            self.procedure.roller, self.procedure.member = (
                selected_roller.character,
                self.action.access.member,
            )
            self.progress.roll, self.progress.preparation = roll, Preparation()
        else:
            raise ActionRejectedError(
                "There is nothing to roll: the GM must say what was lost.", code="loss_pending"
            )

    def get_waiting_roll(self) -> TraitRoll:
        """Return the roll awaiting keep or reroll. Reject if the actor may not change it."""
        roll = get_waiting_roll(self.procedure, self.prompt)
        if roll is None or self.roller is None:
            raise ActionRejectedError("No result is waiting.", code="no_pending_result")
        amendments.require_roll_permission(self.action, self.roller, self.procedure.member_id)
        return roll

    def amend_roll(self, amendment: Amendment) -> None:
        roll = self.get_waiting_roll()
        character = self.action.state.get_character(self.procedure.roller_id)
        self.progress.roll, description = amendments.amend_roll(
            self.action, character, roll, amendment
        )
        self.log_event(
            f"{self.label}: {description}", EventDetail(roll=self.progress.roll), character
        )

    def keep_result(self) -> None:
        roll = self.get_waiting_roll()
        self.submit_answer(PromptAnswer(outcome=roll.outcome), is_typed=roll.throws[-1].typed)

    def submit_answer(self, answer: PromptAnswer, *, is_typed: bool) -> None:
        """Append `answer`, replay the procedure, and apply the new consequences."""
        assert self.prompt, "submit_answer requires an open prompt"
        self.progress.answers.append(replace(answer, question=get_prompt_name(self.prompt)))
        self.procedure.roller = self.procedure.member = self.progress.roll = None
        self.progress.preparation = Preparation()
        replay = self.kind.replay_answers(self.procedure)
        self.prompt = replay.open_prompt
        for consequence in replay.consequences:
            apply_consequence(consequence, self.action, self.procedure)
        # Roll prompts that need no decision automatically, unless physical dice are in use.
        if not is_typed and isinstance(self.prompt, DicePrompt | NpcRollPrompt):
            self.roll_dice(RollAttempt())

    def save_progress(self, fallback_text: str = "") -> None:
        """Save the procedure, or delete it if it is finished.

        Log `fallback_text` if the action has no event yet.
        """
        if not self.action.events:
            self.log_event(fallback_text, EventDetail())
        self.action.crew.question_number += 1
        self.action.crew.save(update_fields=["question_number"])
        if self.prompt:
            if self.procedure.pk is None:
                # Delete any cancelled procedure: starting a new one prevents its redo.
                Procedure.objects.filter(crew=self.action.crew).delete()
            self.progress.question = get_prompt_name(self.prompt)
            self.procedure.stored = msgspec.to_builtins(self.progress)
            self.procedure.save()
        elif self.procedure.pk:
            self.procedure.delete()
