"""Builds search filters for events and ledger entries."""

import re
from collections.abc import Mapping

from django.db.models import Q

from campaigns.journal.action import normalize_search_text
from rules import money
from rules.errors import ActionRejectedError


def _list_spellings(search_text: str) -> set[str]:
    """Return `search_text` normalized, and with and without thousands separators."""
    text = normalize_search_text(search_text)
    ungrouped = re.sub(r"(?<=[0-9])[, ](?=[0-9]{3}(?![0-9]))", "", text)
    return {
        text,
        ungrouped,
        re.sub(r"[1-9][0-9]{3,}", lambda match: f"{int(match[0]):,}", ungrouped),
    }


def _parse_amounts(search_text: str) -> set[int]:
    """Return the amount in `search_text`, if any, and also its negation if it has no sign."""
    text = normalize_search_text(search_text).replace("\N{MINUS SIGN}", "-")
    try:
        amount = money.parse_amount(text)
    except ActionRejectedError:
        return set()
    return {amount} if text.startswith(("+", "-")) else {amount, -amount}


def build_text_filter(search_text: str) -> Q:
    return Q(*(Q(words__contains=text) for text in _list_spellings(search_text)), _connector=Q.OR)


def build_entry_filter(search_text: str, kind_labels: Mapping[str, str]) -> Q:
    kinds = [
        kind
        for kind, label in kind_labels.items()
        if normalize_search_text(search_text) in normalize_search_text(label)
    ]
    amounts = _parse_amounts(search_text)
    return (
        build_text_filter(search_text)
        | Q(kind__in=kinds)
        | Q(amount__in=amounts)
        | Q(balance__in=amounts)
    )
