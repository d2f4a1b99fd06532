"""Keeps each crew's totals equal to the sums of its ledger."""

from collections.abc import Iterable

from django.db.models import F, Sum

from campaigns.models import Campaign, LedgerEntry, Total


def add_entries(entries: Iterable[LedgerEntry]) -> None:
    for entry in entries:
        total = Total.objects.filter(crew=entry.crew_id, kind=entry.kind)
        if not total.update(amount=F("amount") + entry.amount):
            Total.objects.create(crew_id=entry.crew_id, kind=entry.kind, amount=entry.amount)


def compute_totals(campaign: Campaign) -> None:
    """Create the `Total` rows of a newly imported `campaign`."""
    groups = LedgerEntry.objects.filter(crew__campaign=campaign).values_list("crew", "kind")
    Total.objects.bulk_create(
        Total(crew_id=crew_id, kind=kind, amount=amount)
        for crew_id, kind, amount in groups.annotate(Sum("amount"))
    )
