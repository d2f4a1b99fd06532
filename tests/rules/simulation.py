"""Helpers for comparing exact odds with Monte Carlo runs of the real procedures."""

import random

from rules import dice
from rules.effects import build_check
from rules.procedure import DicePrompt, NpcRollPrompt, PromptAnswer, Replay, TraitRollPrompt


class RandomReplay(Replay):
    """Answers each prompt with seeded random dice, and keeps all consequences."""

    def __init__(self, sheet):
        super().__init__([])
        self.sheet, self.random = sheet, random.Random(7)

    def generate_face(self, sides):
        return self.random.randint(1, sides)

    def request_answer(self, prompt):
        if isinstance(prompt, DicePrompt):
            return PromptAnswer(faces=dice.throw_plain_dice(prompt.dice, self.generate_face).values)
        if isinstance(prompt, TraitRollPrompt | NpcRollPrompt):
            check = getattr(prompt, "check", None) or build_check(
                self.sheet, prompt.list_requests(self.sheet)[0]
            )
            return PromptAnswer(
                outcome=dice.evaluate_throw(
                    check, dice.throw_trait_dice(check, self.generate_face)
                ).outcome
            )
        return PromptAnswer()


def is_within_sampling_error(observed, expected, run_count):
    return (
        abs(observed - expected)
        <= 4 * (expected * (1 - expected) / run_count) ** 0.5 + 1 / run_count
    )
