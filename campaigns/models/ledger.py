from django.db import models

from campaigns.models import Character
from campaigns.models.base import MAX_NAME_LENGTH
from campaigns.models.crew import Crew
from rules.jobs import JOB_KINDS

EXPENSE_KINDS = {
    "fuel": "Fuel",
    "supplies": "Supplies and parts",
    "repairs": "Repairs",
    "bribe": "Bribe",
    "fine": "Fine",
    "expense": "Other expense",
}
INCOME_KINDS = {"reward": "Reward", "income": "Other income"}
ENTRY_KINDS = {
    **{key: kind.name for key, kind in JOB_KINDS.items()},
    **INCOME_KINDS,
    **EXPENSE_KINDS,
    "shares": "Crew shares",
    "correction": "Correction",
    "opening": "Opening balance",
    "chipped_in": "From a purse",
}
PURSE_KINDS = {
    "shares": "Share",
    "income": "Income",
    "expense": "Spending",
    "gift": "Gift",
    "chipped_in": "To the ship",
    "opening": "Opening balance",
}


class AbstractEntry(models.Model):
    """One cash movement. It stores the running `balance`, so that reads need no aggregate."""

    # The revision of the event that booked it.
    revision = models.PositiveIntegerField()
    month = models.PositiveIntegerField()
    day = models.PositiveIntegerField()
    amount = models.BigIntegerField()
    balance = models.BigIntegerField()
    # The search text: `why` and `who`, through `normalize_search_text`.
    words = models.TextField(blank=True)
    # The name of the member who booked it.
    who = models.CharField(max_length=MAX_NAME_LENGTH)
    # The description displayed in the ledger.
    why = models.TextField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.why


class LedgerEntry(AbstractEntry):
    """A movement of the ship's cash."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="entries", db_index=False)
    kind = models.CharField(max_length=12, choices=ENTRY_KINDS)

    class Meta:
        verbose_name_plural = "ledger entries"
        indexes = [
            models.Index(fields=["crew", "id"], name="ledger"),
            models.Index(fields=["crew", "kind", "id"], name="ledger_by_kind"),
            models.Index(fields=["crew", "month", "id"], name="ledger_by_month"),
            models.Index(fields=["crew", "revision"], name="entries_of_event"),
        ]


class PurseEntry(AbstractEntry):
    """A movement of one character's personal cash."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=PURSE_KINDS)

    class Meta:
        indexes = [
            models.Index(fields=["character", "id"], name="purse"),
            models.Index(fields=["character", "kind", "id"], name="purse_by_kind"),
            models.Index(fields=["character", "month", "id"], name="purse_by_month"),
            models.Index(fields=["crew", "revision"], name="purse_entries_of_event"),
        ]
