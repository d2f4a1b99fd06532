"""The payments that events booked, with their corrections applied."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from campaigns.models import Character, Crew, Event, LedgerEntry, PurseEntry, Topic
from campaigns.models.history import ShareOut
from rules.errors import ActionRejectedError

# The entries of one event with one of these kinds sum to 0.
TRANSFER_KINDS = ("shares", "gift", "chipped_in")
# An adjustment of the ship's cash that is part of no other payment.
UNLINKED_KIND = "correction"


class Account(NamedTuple):
    # None for the ship's cash.
    character: Character | None
    kind: str

    def __str__(self) -> str:
        return f"{self.character}'s purse" if self.character else "the ship's cash"


@dataclass(frozen=True)
class Payment:
    """One signed amount on `account`. In a transfer, `counterparts` divide its negation."""

    event: Event
    account: Account
    # Includes corrections. For a share-out it also includes the remainder that the ship kept.
    amount: int
    # The weight of each account on the other side of a transfer.
    counterparts: dict[Account, int]
    # The net of the event's entries and of its corrections, by account.
    totals: Counter[Account]
    is_corrected: bool

    @property
    def key(self) -> str:
        return f"{self.event.revision}-{self.account.character.pk if self.account.character else 0}"


def get_corrections(crew_id: int, revisions: Iterable[Any]) -> QuerySet[Event]:
    """Return the public corrections of `revisions` that are not undone."""
    # With a plain `crew` or `campaign` filter, SQLite scans that index instead of `corrections`.
    events: QuerySet[Event] = Event.objects.alias(unindexed_crew=F("crew") + 0).filter(
        unindexed_crew=crew_id, corrects__in=revisions, undone_by=None, secret=False
    )
    return events


def _sum_entries(crew_id: int, revisions: Collection[int]) -> dict[int, Counter[Account]]:
    """Return account totals by revision: the ship's first, then purses in booking order."""
    totals: dict[int, Counter[Account]] = defaultdict(Counter)
    filters = {"crew": crew_id, "revision__in": revisions}
    for entry in LedgerEntry.objects.filter(**filters):
        totals[entry.revision][Account(None, entry.kind)] += entry.amount
    purse_entries = PurseEntry.objects.filter(**filters).select_related("character")
    for purse_entry in sorted(purse_entries, key=lambda purse_entry: purse_entry.pk):
        totals[purse_entry.revision][Account(purse_entry.character, purse_entry.kind)] += (
            purse_entry.amount
        )
    return totals


def load_payments(crew_id: int, events: Sequence[Event]) -> list[Payment]:
    revisions = [event.revision for event in events]
    corrections: dict[int | None, list[Event]] = defaultdict(list)
    for correction in sorted(get_corrections(crew_id, revisions), key=lambda event: event.revision):
        corrections[correction.corrects].append(correction)
        revisions.append(correction.revision)
    totals_by_revision = _sum_entries(crew_id, revisions)
    payments = []
    for event in events:
        if original := totals_by_revision[event.revision]:
            totals = original.copy()
            share_out, unlinked_amount = event.parsed_detail.share_out, 0
            for correction in corrections[event.revision]:
                deltas = totals_by_revision[correction.revision].items()
                totals.update(
                    {account: delta for account, delta in deltas if account.kind != UNLINKED_KIND}
                )
                unlinked_amount += totals_by_revision[correction.revision][
                    Account(None, UNLINKED_KIND)
                ]
                share_out = correction.parsed_detail.share_out or share_out
            event_payments = _build_payments(event, original, totals, share_out)
            payments += _add_unlinked_amount(event_payments, unlinked_amount)
    return payments


def _add_unlinked_amount(payments: list[Payment], amount: int) -> list[Payment]:
    """Add `amount` to a sole ship payment. Versions 1 and 2 corrected under UNLINKED_KIND."""
    payment, *other_payments = payments
    if not amount or other_payments or payment.counterparts or payment.account.character:
        return payments
    return [replace(payment, amount=payment.amount + amount, is_corrected=True)]


def _build_payments(
    event: Event, original: Counter[Account], totals: Counter[Account], share_out: ShareOut | None
) -> list[Payment]:
    account, *other_accounts = original
    if account.kind not in TRANSFER_KINDS:
        return [
            Payment(event, account, totals[account], {}, totals, totals[account] != original_amount)
            for account, original_amount in original.items()
        ]
    # Without recorded parts, the amounts first paid are the weights.
    weights = share_out.parts if share_out else [abs(original[other]) for other in other_accounts]
    counterparts = dict(zip(other_accounts, weights, strict=False))
    amount = -share_out.amount if share_out and other_accounts else totals[account]
    return [
        Payment(event, account, amount, counterparts, totals, totals[account] != original[account])
    ]


def find_correctable_payments(crew: Crew, revision: int) -> list[Payment]:
    """Return the payments of the event at `revision` or, if it has none, of its action."""
    events = Event.objects.filter(campaign=crew.campaign_id)
    event = events.filter(revision=revision).first()
    if event is None or event.crew_id is None:
        return []
    if event.crew_id != crew.pk:
        raise ActionRejectedError(
            f"Entry {revision} belongs to {event.crew}. Correct it at that crew's desk.",
            code="event_of_other_crew",
        )
    if event.undone_by or event.topic in (Topic.UNDO, Topic.REDO):
        reason = "is undone" if event.undone_by else "is an undo or a redo"
        raise ActionRejectedError(
            f"Entry {revision} {reason}, so it has no payment of its own to correct.",
            code="event_has_no_payment",
        )
    payments = load_payments(crew.pk, [event])
    if any(payment.account.kind == UNLINKED_KIND for payment in payments):
        return []
    if payments and event.corrects:
        # A correction of a payment is part of that payment.
        return load_payments(crew.pk, [*events.filter(revision=event.corrects)])
    return payments or load_payments(crew.pk, [*events.filter(action=event.action)])
