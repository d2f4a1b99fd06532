"""Formats a change to one of a character's list columns for display."""

from typing import Any

import msgspec

from campaigns.models.characters import CustomEdge
from rules.effect_descriptions import describe_effect


def _index_entries(column: str, entries: list[Any]) -> dict[str, str]:
    """Return the display value of each of `entries`, by name."""
    if column == "own_edges":
        edges = msgspec.convert(entries, list[CustomEdge])
        return {edge.name: f"({describe_effect(edge.effect)})" for edge in edges}
    return dict(entries) if column == "traits" else dict.fromkeys(entries, "")


def describe_list_change(column: str, before: list[Any], after: list[Any]) -> str:
    old_entries, new_entries = _index_entries(column, before), _index_entries(column, after)
    added = ", ".join(
        f"{name} {new_entries[name]}".strip() for name in new_entries if name not in old_entries
    )
    removed = ", ".join(name for name in old_entries if name not in new_entries)
    changed = (
        f"{name} {old_entries[name]} → {value}"
        for name, value in new_entries.items()
        if old_entries.get(name, value) != value
    )
    parts = (added and f"added {added}", *changed, removed and f"removed {removed}")
    return "; ".join(filter(None, parts)) or "rearranged"
