"""Ledger queries: pages of entries, monthly totals and CSV export."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Sum

from campaigns.journal.invariants import MAX_CHARACTER_COUNT
from campaigns.journal.state import CrewState
from campaigns.models import Character, LedgerEntry, PurseEntry
from campaigns.models.ledger import ENTRY_KINDS, PURSE_KINDS, AbstractEntry
from campaigns.queries import history
from campaigns.queries.search import build_entry_filter

COLUMNS = ("month", "day", "kind", "why", "who", "amount", "balance")
BATCH_SIZE = 2000


def get_entries(crew_id: int, search_text: str = "", **filters: Any) -> QuerySet[Any]:
    """Return the ship's ledger entries, or purse entries if `filters` has `character`."""
    model = PurseEntry if "character" in filters else LedgerEntry
    entries = model.objects.filter(crew=crew_id, **filters)
    return (
        entries.filter(build_entry_filter(search_text, get_kind_labels(model)))
        if search_text
        else entries
    )


def get_kind_labels(model: type[AbstractEntry]) -> dict[str, str]:
    return PURSE_KINDS if model is PurseEntry else ENTRY_KINDS


def list_purse_holders(state: CrewState) -> list[Character]:
    has_entries = Exists(PurseEntry.objects.filter(character=OuterRef("pk")))
    departed = Character.objects.filter(has_entries, crew=state.crew, aboard=False)
    return [*state.characters, *departed.order_by("-pk")[:MAX_CHARACTER_COUNT]]


def list_recent_entries(
    campaign_id: int, crew_id: int, *, limit: int, **filters: Any
) -> list[tuple[Any, ...]]:
    """Return (id, revision, correction's revision or None, *COLUMNS) tuples, newest first."""
    correction = history.build_correction_subquery(campaign_id, gm=False)
    entries = get_entries(crew_id, **filters).annotate(corrected_by=correction).order_by("-pk")
    return list(entries.values_list("pk", "revision", "corrected_by", *COLUMNS)[:limit])


def sum_by_month(crew_id: int, first_month: int, last_month: int) -> dict[int, dict[str, int]]:
    """Return nonzero totals by month, newest first, and then by kind label."""
    rows = get_entries(crew_id, month__range=(first_month, last_month)).values_list("month", "kind")
    totals_by_month: dict[int, dict[str, int]] = {}
    totals = rows.annotate(total=Sum("amount")).exclude(total=0)
    for month, kind, total in totals.order_by("-month", "-total"):
        totals_by_month.setdefault(month, {})[ENTRY_KINDS[kind]] = total
    return totals_by_month


def _escape_formula(text: str) -> str:
    """Prefix an apostrophe if a spreadsheet would evaluate `text` as a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text  # noqa: RUF001


def generate_csv(entries: QuerySet[Any]) -> Iterator[str]:
    # Without the byte-order mark, Excel guesses a legacy encoding.
    yield "\ufeff" + ",".join(name.capitalize() for name in COLUMNS) + "\r\n"
    last_id, kind_labels = 0, get_kind_labels(entries.model)
    while rows := list(
        entries.filter(pk__gt=last_id).order_by("pk").values_list("pk", *COLUMNS)[:BATCH_SIZE]
    ):
        buffer = io.StringIO()
        csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(
            (
                month,
                day,
                kind_labels[kind],
                _escape_formula(reason),
                _escape_formula(actor),
                amount,
                balance,
            )
            for _, month, day, kind, reason, actor, amount, balance in rows
        )
        yield buffer.getvalue()
        last_id = rows[-1][0]
