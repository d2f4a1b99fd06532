"""Optimistic concurrency for forms that edit a row."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django import forms
from django.db import models
from django.utils.choices import flatten_choices

from campaigns.forms.fields import Form, build_form_fields


class ConflictDetectionMixin(forms.BaseForm):
    """Submit each field's initial value, to save only changed fields and detect edit conflicts."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.track_initial_values(*self.fields)

    def track_initial_values(self, *field_names: str) -> None:
        for name in field_names:
            self.fields[name].show_hidden_initial = True

    def full_clean(self) -> None:
        conflicts = self._merge_concurrent_edits() if self.is_bound else []
        super().full_clean()
        for field in conflicts:
            current_text = (
                f"“{_format_initial_value(field)}”"
                if field.initial not in ("", None)
                else "nothing"
            )
            self.add_error(
                field.name,
                forms.ValidationError(
                    f"Somebody changed this to {current_text} meanwhile. Save again to replace it.",
                    code="edit_conflict",
                ),
            )

    def _merge_concurrent_edits(self) -> list[forms.BoundField]:
        """Rebase the submitted data on the row's current values. Return the conflicting fields."""
        # A field that was edited back to its initial value looks unchanged, so the client marks it.
        marked_dirty = [field.name for field in self if f"touched-{field.html_name}" in self.data]
        dirty_names, conflicts = {*self.changed_data, *marked_dirty}, []
        data: Any = copy(self.data)
        self.data = data
        del self.changed_data
        for field in self:
            displayed_value, current_value = data.get(field.html_initial_name), field.initial
            if displayed_value is None or not field.field.has_changed(
                current_value, displayed_value
            ):
                continue
            if field.name in dirty_names and field.field.has_changed(current_value, field.data):
                conflicts.append(field)
            value = field.field.prepare_value(current_value)
            data[field.html_initial_name] = "" if value is None else str(value)
            if field.name not in dirty_names:
                data[field.html_name] = data[field.html_initial_name]
        return conflicts

    @property
    def changed_values(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name in self.changed_data or self[name].html_initial_name not in self.data
        }


def _format_initial_value(field: forms.BoundField) -> str:
    value = field.field.prepare_value(field.initial)
    if isinstance(value, bool):
        return "yes" if value else "no"
    choices: Any = flatten_choices(getattr(field.field, "choices", ()))
    labels = {str(key): label for key, label in choices}
    return str(labels.get(str(value), value))


class RowForm(ConflictDetectionMixin, Form):
    """A form for the `field_names` of `row`, with conflict detection."""

    def __init__(
        self,
        data: Any,
        row: models.Model,
        *field_names: str,
        field_overrides: Mapping[str, forms.Field] = {},
    ) -> None:
        super().__init__(data, initial={name: getattr(row, name, None) for name in field_names})
        model_fields = build_form_fields(
            type(row), *(name for name in field_names if name not in field_overrides)
        )
        self.fields.update(
            {name: field_overrides.get(name) or model_fields[name] for name in field_names}
        )
        self.track_initial_values(*field_names)
