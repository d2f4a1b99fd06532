from functools import cached_property
from typing import Annotated, Any

import msgspec
from django.db import models
from django.utils import timezone

from campaigns.models.base import MAX_NAME_LENGTH
from campaigns.models.campaign import Campaign
from campaigns.models.characters import Character
from campaigns.models.crew import BUSINESS_DICE, Crew
from rules.dice import PlainRoll, TraitRoll
from rules.formatting import format_platinum
from rules.receipts import Receipt

Revision = Annotated[int, msgspec.Meta(ge=1, le=2**31 - 1)]


class Topic(models.TextChoices):
    MONTH = "month", "Month ends"
    SPEND = "spend", "Spends"
    LOAN = "loan", "Loans"
    DEALING = "dealing", "Finding work and haggling"
    WORK = "work", "Jobs and lots"
    TRAVEL = "travel", "Travel and patrols"
    CASH = "cash", "Cash"
    ROLL = "roll", "Free rolls"
    CALL = "call", "Calls and Support"
    CREW = "crew", "Crew and ship"
    CONTACT = "contact", "Contacts and favours"
    SHEET = "sheet", "Sheets and Bennies"
    TABLE = "table", "People and settings"
    CORRECTION = "correction", "Corrections"
    NOTE = "note", "Notes and reveals"
    LOG = "log", "The ship's log"
    UNDO = "undo", "Undos"
    REDO = "redo", "Redos"


class ShareOut(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The amount shared out, and the weight (`parts`) of each purse paid, in booking order."""

    amount: Annotated[int, msgspec.Meta(ge=0)]
    parts: tuple[Annotated[int, msgspec.Meta(ge=1)], ...]


class EventDetail(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    """The schema of `Event.detail`: structured data displayed below the event's text."""

    lines: tuple[str, ...] = ()
    roll: TraitRoll | None = None
    dice: PlainRoll | None = None
    receipt: Receipt | None = None
    # (label, revision) pairs that link to other events.
    links: tuple[tuple[str, Revision], ...] = ()
    # On an undo, the id of the undone action. An undo without it cannot be redone.
    undoes: Revision | None = None
    # On the event that ends a round of a sale, the crew's score minus the buyer's.
    count: int | None = None
    # Set on a share-out and on each correction of it.
    share_out: ShareOut | None = None

    @property
    def searchable_texts(self) -> list[str]:
        """The detail lines, modifier names and receipt lines that search matches."""
        modifiers = self.roll.check.modifiers if self.roll else ()
        receipt_lines = (*self.receipt.earnings, *self.receipt.deductions) if self.receipt else ()
        return [
            *self.lines,
            *(modifier.name for modifier in modifiers),
            *(f"{line.label} {format_platinum(line.amount)}" for line in receipt_lines),
            *([format_platinum(self.receipt.gross)] if self.receipt else []),
        ]


class RowChange(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The fields of one row that an event changed, each as [before, after]."""

    model: str
    id: int
    fields: dict[str, tuple[Any, Any]]


class Event(models.Model):
    """One history entry. It is immutable, except for `undone_by`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events", db_index=False)
    crew = models.ForeignKey(Crew, models.CASCADE, null=True, related_name="events", db_index=False)
    revision = models.PositiveIntegerField()
    # The action id, which is the revision of its first event. Undo reverts a whole action.
    action = models.PositiveIntegerField()
    topic = models.CharField(max_length=12, choices=Topic)
    # Whether only GMs can see it.
    secret = models.BooleanField(default=False)
    undoable = models.BooleanField(default=True)
    # The revision of the undo that reverted this event.
    undone_by = models.PositiveIntegerField(null=True, blank=True)
    # The revision of the event that this one corrects.
    corrects = models.PositiveIntegerField(null=True, blank=True)
    # The search text: `text`, `actor` and the detail, through `normalize_search_text`.
    words = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    # The in-game date. Both are 0 on a campaign-wide event, and `day` is 0 without cash rules.
    month = models.PositiveIntegerField(default=0)
    day = models.PositiveIntegerField(default=0)
    actor = models.CharField("by", max_length=MAX_NAME_LENGTH)
    # The actor's membership. Not a foreign key, so that removing a member updates no events.
    member_id = models.PositiveBigIntegerField(null=True, editable=False)
    character = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, db_index=False)
    text = models.TextField()
    # The Business die. Both are empty unless this event changed it.
    die_before = models.CharField(max_length=8, choices=BUSINESS_DICE, blank=True)
    die_after = models.CharField(max_length=8, choices=BUSINESS_DICE, blank=True)
    # A serialized `EventDetail`.
    detail = models.JSONField(default=dict, blank=True)
    # Serialized `RowChange` objects, which undo and redo apply.
    changes = models.JSONField(default=list, blank=True)

    # The revision of a correction that is not undone. Annotated by `get_visible_events`.
    corrected_by: int | None = None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "revision"], name="one_event_a_revision"),
        ]
        indexes = [
            models.Index(fields=["crew", "campaign", "revision"], name="log"),
            models.Index(fields=["crew", "campaign", "topic", "revision"], name="log_by_topic"),
            models.Index(fields=["crew", "campaign", "month", "revision"], name="log_by_month"),
            models.Index(fields=["campaign", "action", "revision"], name="events_of_action"),
            models.Index(fields=["corrects", "campaign"], name="corrections"),
            models.Index(fields=["character", "revision"], name="events_of_character"),
            models.Index(
                fields=["crew", "member_id", "revision"],
                condition=models.Q(topic="roll"),
                name="rolls_of_member",
            ),
            models.Index(
                fields=["crew", "campaign", "revision"],
                condition=models.Q(undoable=True, undone_by=None),
                name="undo_stack",
            ),
            models.Index(
                fields=["crew", "campaign", "revision"],
                condition=models.Q(die_after__gt=""),
                name="die_changes",
            ),
        ]

    def __str__(self) -> str:
        return self.text

    @cached_property
    def parsed_detail(self) -> EventDetail:
        return msgspec.convert(self.detail, EventDetail)

    @property
    def parsed_changes(self) -> list[RowChange]:
        return msgspec.convert(self.changes, list[RowChange])


class Roll(Event):
    """An admin-site proxy for the events that contain dice."""

    class Meta:
        proxy = True
