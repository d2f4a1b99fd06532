"""Binds a procedure in `rules` to the database rows that it reads and writes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch

import msgspec

from campaigns.journal.action import Action
from campaigns.journal.state import CrewState
from campaigns.models import Job, Procedure, Topic
from rules.procedure import Replay, replay_procedure


@dataclass(frozen=True)
class ProcedureKind[Facts]:
    title: str
    topic: Topic
    run_rules: Callable[[Replay, Facts], None]
    facts_type: type[Facts]
    # Returns the input of `run_rules`, or raises `ActionRejectedError`. Has no side effects.
    get_facts: Callable[[CrewState, Job | None], Facts]
    gm_only: bool = False
    is_money_decision: bool = False

    def replay_answers(self, procedure: Procedure) -> Replay:
        facts = msgspec.convert(procedure.facts, self.facts_type)
        return replay_procedure(self.run_rules, facts, procedure.progress.answers)


@singledispatch
def apply_consequence(consequence: object, action: Action, procedure: Procedure) -> None:
    """Write `consequence` to the database, using the handler registered for its type."""
    raise TypeError(f"No handler is registered for consequence={consequence!r}")
