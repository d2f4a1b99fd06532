"""Formats row changes for display."""

from typing import Any

from django.db import models

from campaigns.journal.action import get_field_label
from campaigns.journal.sheet_changes import describe_list_change
from campaigns.models import Character, JournaledModel, RowChange
from campaigns.models.characters import SHEET_LIST_TYPES


def _format_value(field: Any, value: Any) -> str:
    if isinstance(field, models.ForeignKey) and value is not None:
        return str(field.remote_field.model._base_manager.get(pk=value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = ", ".join(value)
    value = dict(field.flatchoices).get(value, value)
    return "none" if value in ("", None) else str(value)


def describe_change(row: JournaledModel, change: RowChange | None) -> dict[str, str]:
    """Return a "Label: before → after" line for each field in `change`, by field name."""
    lines = {}
    for name, (before, after) in change.fields.items() if change else ():
        if isinstance(row, Character) and name in SHEET_LIST_TYPES:
            description = describe_list_change(name, before, after)
        else:
            field = row._meta.get_field(name)
            description = f"{_format_value(field, before)} → {_format_value(field, after)}"
        lines[name] = f"{get_field_label(row, name)}: {description}"
    return lines


def format_field(row: JournaledModel, field_name: str) -> str:
    return _format_value(row._meta.get_field(field_name), getattr(row, field_name))
