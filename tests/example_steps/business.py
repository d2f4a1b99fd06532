"""Example steps for spends, loans and month end."""

from campaigns.actions import (
    business,
    procedures,
)
from campaigns.procedures.registry import PROCEDURE_KINDS
from rules.month_end import CARGO_SKILLS
from rules.procedure import LossPrompt
from tests.example_steps.rolls import RollSteps


class BusinessSteps(RollSteps):
    def do_spend(self, on):
        business.spend_steps(self.game.player, spend_key=on, confirmed=True)

    def do_borrow(self, lender):
        business.take_loan(self.game.player, lender=lender)

    def do_month_end(
        self, conditions_dice=(), roll=(), cargo_skill=None, cargo_roll=None, **amendment_options
    ):
        game = self.game
        game.start_procedure("month_end", "/".join(map(str, conditions_dice)))
        game.roll_dice(roll[0], roller=self.get_captain_roller())
        results = self.finish_roll(roll[1:], **amendment_options)
        if cargo_roll:
            game.roll_dice(
                cargo_roll[0], roller=self.get_captain_roller(CARGO_SKILLS.index(cargo_skill))
            )
            self.finish_roll(cargo_roll[1:])
        procedure = game.state.procedure
        prompt = procedure and PROCEDURE_KINDS["month_end"].replay_answers(procedure).open_prompt
        if assets_lost := isinstance(prompt, LossPrompt):
            procedures.record_losses(game.gm, question_number=game.question_number)
        return results | {"assets_lost": assets_lost}
