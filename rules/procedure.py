"""A procedure is a function that requests each roll from a `Replay`.

Only the answers are stored. Replaying them yields the next prompt and the consequences of the last
answer.

Each prompt's `key` is stored with its answer. A `label` can be reworded freely, but change the
`key` when stored answers would no longer have the same meaning.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from rules.characters import Sheet
from rules.dice import Check, Outcome
from rules.effects import TraitRollRequest
from rules.errors import check_invariant


@dataclass(frozen=True)
class DicePrompt:
    key: str
    label: str
    dice: tuple[int, ...]
    describe_faces: Callable[[tuple[int, ...]], str]


@dataclass(frozen=True)
class TraitRollPrompt:
    """A prompt for a character's roll. `list_requests` returns [] for an ineligible sheet."""

    key: str
    label: str
    list_requests: Callable[[Sheet], Sequence[TraitRollRequest]]
    describe_outcome: Callable[[Outcome], str]


@dataclass(frozen=True)
class NpcRollPrompt:
    key: str
    label: str
    check: Check


@dataclass(frozen=True)
class LossPrompt:
    """A prompt for the GM to record what a lender takes."""

    key: str
    label: str


Prompt = DicePrompt | TraitRollPrompt | NpcRollPrompt | LossPrompt


def get_prompt_name(prompt: Prompt) -> str:
    """Return the key plus any dice, so that stored faces cannot be replayed on other dice."""
    dice = prompt.dice if isinstance(prompt, DicePrompt) else ()
    return " ".join([prompt.key, *(f"d{sides}" for sides in dice)])


@dataclass(frozen=True)
class PromptAnswer:
    faces: tuple[int, ...] = ()
    outcome: Outcome | None = None
    # The `get_prompt_name` of the answered prompt.
    question: str = ""


class UnansweredPromptError(Exception):
    """Stops a procedure at the first prompt that has no stored answer."""

    pass


class Replay:
    """Supplies stored answers to a procedure, and collects the last answer's consequences."""

    def __init__(self, answers: Sequence[PromptAnswer]) -> None:
        self._answers = iter(answers)
        self.open_prompt: Prompt | None = None
        self.consequences: list[object] = []

    def request_answer(self, prompt: Prompt) -> PromptAnswer:
        answer = next(self._answers, None)
        if answer is None:
            self.open_prompt = prompt
            raise UnansweredPromptError
        prompt_name = get_prompt_name(prompt)
        check_invariant(
            answer.question == prompt_name,
            f"Expected an answer to {prompt_name!r}, got one to {answer.question!r}",
        )
        # The consequences of earlier answers were applied by earlier requests.
        self.consequences.clear()
        return answer

    def request_faces(self, prompt: DicePrompt) -> tuple[int, ...]:
        faces = self.request_answer(prompt).faces
        in_range = all(1 <= face <= sides for face, sides in zip(faces, prompt.dice, strict=True))
        check_invariant(in_range, f"faces={faces} are out of range for dice={prompt.dice}")
        return faces

    def request_outcome(self, prompt: TraitRollPrompt | NpcRollPrompt) -> Outcome:
        outcome = self.request_answer(prompt).outcome
        if outcome is None:
            raise ValueError(f"The answer to prompt key={prompt.key!r} has no outcome")
        return outcome

    def emit_consequence(self, consequence: object) -> None:
        self.consequences.append(consequence)


def replay_procedure[Facts](
    procedure: Callable[[Replay, Facts], None], facts: Facts, answers: Sequence[PromptAnswer]
) -> Replay:
    """Run `procedure` until `answers` is exhausted. Raise `ValueError` on a mismatched answer."""
    replay = Replay(answers)
    with suppress(UnansweredPromptError):
        procedure(replay, facts)
    return replay
