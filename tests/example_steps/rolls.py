"""Example steps for trait rolls, and the roll helpers that other steps share."""

from functools import partial
from itertools import cycle

from campaigns.actions import (
    free_rolls,
    procedures,
    support_rolls,
)
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.runner import RollAttempt
from rules.characters import get_trait_key
from rules.dice import Check, Die, Modifier
from rules.edges import PRESETS
from rules.effects import Adjustment
from rules.errors import ActionRejectedError
from tests.game import dump_database


def is_rejected(action):
    """Return whether `action` is rejected. Assert that a rejection has no side effects."""
    database_before = dump_database()
    try:
        action()
    except ActionRejectedError as error:
        message = str(error)
    else:
        return False
    assert message, "The rejection has an empty message"
    assert dump_database() == database_before, "The rejected action changed the database"
    return True


class RollSteps:
    def do_trait_roll(self, die, roll, modifier=0, target=4, wild=True, **amendment_options):
        check = Check("Trait", Die.parse(die), wild=6 if wild else 0, target=target)
        check, game = check.with_modifier(Modifier("Example", modifier)), self.game
        face_texts = roll[0].split("/")
        free_rolls.roll_trait(
            game.player, check=check, character_id=game.captain.pk, typed=face_texts
        )
        return self.finish_free_roll(roll[1:], **amendment_options)

    def do_skill_roll(self, skill, die, roll, using=(), modifier=0, **amendment_options):
        game = self.game
        free_rolls.roll_from_sheet(
            game.player,
            character_id=game.captain.pk,
            trait=get_trait_key(skill),
            die=Die.parse(die or "d4-2"),
            adjustments=self.build_adjustments(using, modifier),
            typed=roll[0].split("/"),
        )
        return self.finish_free_roll(roll[1:], **amendment_options)

    def get_captain_roller(self, request_index=0):
        """Return the `roller` form value for the captain and one of the prompt's roll requests."""
        return f"{self.game.captain.pk}:{request_index}"

    def get_last_roll_values(self):
        event = next(event for event in self.game.events.reverse() if event.parsed_detail.roll)
        outcome = event.parsed_detail.roll.outcome
        return {"total": outcome.total, "result": outcome.result, "raises": outcome.raises}

    def build_adjustments(self, using=(), modifier=0):
        edge_modifiers = [Modifier(name, PRESETS[name].modifier, "edge") for name in using]
        situational_modifiers = [Modifier("Example", modifier, "situation")] if modifier else []
        return [Adjustment(item) for item in (*edge_modifiers, *situational_modifiers)]

    def apply_amendments(
        self, apply_amendment, rerolls, benny_refused=False, free_refused=False, late_modifier=0
    ):
        """Apply each reroll and `late_modifier`, and return the final roll's values."""
        for dice in rerolls:
            apply_amendment(Reroll(dice.startswith("free:"), dice.removeprefix("free:").split("/")))
        for free, expects_rejection in ((False, benny_refused), (True, free_refused)):
            assert not expects_rejection or is_rejected(
                lambda free=free: apply_amendment(Reroll(free))
            )
        for adjustment in self.build_adjustments(modifier=late_modifier):
            apply_amendment(adjustment)
        return self.get_last_roll_values()

    def finish_roll(self, rerolls, **amendment_options):
        game = self.game

        def apply_amendment(amendment):
            procedures.amend_roll(
                game.player, question_number=game.question_number, amendment=amendment
            )

        results = self.apply_amendments(apply_amendment, rerolls, **amendment_options)
        procedures.keep_result(game.player, question_number=game.question_number)
        return results

    def finish_free_roll(self, rerolls, **amendment_options):
        game = self.game

        def apply_amendment(amendment):
            free_rolls.amend_free_roll(
                game.player, revision=game.events.last().revision, amendment=amendment
            )

        return self.apply_amendments(apply_amendment, rerolls, **amendment_options)

    def submit_trait_roll(
        self, submit, roll, using=(), modifier=0, support=(), **amendment_options
    ):
        """Roll for the captain. `submit` starts the procedure or answers its open prompt."""
        game, adjustments = self.game, self.build_adjustments(using, modifier)
        face_texts = roll[0].split("/") if roll else ()
        if support:
            submit(
                attempt=RollAttempt(self.get_captain_roller(), adjustments=adjustments),
                purpose="help",
            )
            for helper, dice in zip(cycle(game.state.characters[1:]), support):
                support_arguments = {
                    "roll": game.state.procedure.prompt_id,
                    "character_id": helper.pk,
                }
                support_rolls.roll_support(
                    game.gm, **support_arguments, trait="persuasion", typed=dice.split("/")
                )
            procedures.roll_dice(
                game.player,
                question_number=game.question_number,
                attempt=RollAttempt(typed_faces=face_texts),
            )
        else:
            submit(attempt=RollAttempt(self.get_captain_roller(), face_texts, adjustments))
        return self.finish_roll(roll[1:], **amendment_options)

    def start_with_trait_roll(self, kind, roll, job_key=None, terms=(), **options):
        game = self.game
        procedure_arguments = {
            "kind": kind,
            "job_id": job_key and self.job_ids[job_key],
            "question_number": game.question_number,
        }
        submit = partial(
            procedures.start_procedure,
            game.gm if terms else game.player,
            **procedure_arguments,
            terms=dict(terms),
        )
        return self.submit_trait_roll(submit, roll, **options)
