"""Unfinished rolls: a crew's procedure, and the rolls that have been called for."""

from functools import cached_property

import msgspec
from django.db import models

from campaigns.models.accounts import Membership
from campaigns.models.base import MAX_NAME_LENGTH
from campaigns.models.characters import Character
from campaigns.models.crew import Crew
from campaigns.models.history import Revision
from campaigns.models.jobs import Job
from rules.dice import TraitRoll
from rules.effects import Adjustment, build_support_modifier
from rules.procedure import PromptAnswer


class SupportRoll(msgspec.Struct, forbid_unknown_fields=True):
    """One helper's roll. `revision` is its first event, which has the character and the member."""

    revision: Revision
    helper: str
    roll: TraitRoll


class Preparation(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The modifiers and Support chosen for a trait roll before its dice are thrown."""

    adjustments: list[Adjustment] = []
    wants_help: bool = False
    helpers: list[SupportRoll] = []

    @property
    def all_adjustments(self) -> list[Adjustment]:
        modifiers = (
            build_support_modifier(support_roll.helper, support_roll.roll.outcome)
            for support_roll in self.helpers
        )
        return [*map(Adjustment, modifiers), *self.adjustments]


class ProcedureProgress(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The schema of `Procedure.stored`."""

    answers: list[PromptAnswer] = []
    # The name of the open prompt.
    question: str = ""
    # A roll that awaits the choice between a Benny reroll and Keep.
    roll: TraitRoll | None = None
    preparation: Preparation = msgspec.field(default_factory=Preparation)


class Procedure(models.Model):
    """A crew's one unfinished multi-step roll, such as a month end or a sale."""

    crew = models.OneToOneField(Crew, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    # The id of the action that started it, which its later events share.
    action = models.PositiveIntegerField()
    roller = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")
    # The member who rolled for `roller`, chose it, or asked for help with its roll.
    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, null=True, blank=True, related_name="+")
    # The inputs to the rules, captured when the procedure started.
    facts = models.JSONField()
    # A serialized `ProcedureProgress`.
    stored = models.JSONField(default=dict, blank=True)
    # The revision of the undo that cancelled it. The row stays for redo until the next one starts.
    undone_by = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return self.kind

    @cached_property
    def progress(self) -> ProcedureProgress:
        return msgspec.convert(self.stored, ProcedureProgress)

    @property
    def prompt_id(self) -> str:
        """An id for the open prompt that is unique within the crew."""
        return f"{self.action}-{len(self.progress.answers)}"


class Call(models.Model):
    """A pending free roll: the GM called for it, or its roller requested Support."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    trait = models.CharField(max_length=MAX_NAME_LENGTH)
    # The member who called for it.
    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    # A serialized `Preparation`.
    prepared = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return self.trait

    @cached_property
    def preparation(self) -> Preparation:
        return msgspec.convert(self.prepared, Preparation)
