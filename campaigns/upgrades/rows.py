"""The `Upgrade` type and its callbacks."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

# Values by column name. A `Rewrite` mutates a row in place.
Row = dict[str, Any]
Rewrite = Callable[[Row], None]
# Takes a getter of upgraded rows by model name. Returns new tables' rows, with ids from 1.
Derive = Callable[[Callable[[str], Iterable[Row]]], dict[str, list[Row]]]


def rewrite_undo_records(event: Row, rewrites: Mapping[str, Rewrite]) -> None:
    """Apply each model's rewrite to the before and after values in `event`'s changes."""
    for change in event["changes"]:
        if rewrite := rewrites.get(change["model"]):
            before, after = (
                {name: pair[side] for name, pair in change["fields"].items()} for side in (0, 1)
            )
            rewrite(before)
            rewrite(after)
            change["fields"] = {name: [before[name], after[name]] for name in before}


@dataclass(frozen=True)
class Upgrade:
    """The changes from one version to the next. Each mapping is keyed by lowercase model name."""

    # New columns, with the value for existing rows.
    added_columns: Mapping[str, Row] = field(default_factory=dict)
    # Column renames and conversions. Also applied to undo records, which have only some columns.
    column_rewrites: Mapping[str, Rewrite] = field(default_factory=dict)
    # Other rewrites. Applied only to complete rows.
    row_rewrites: Mapping[str, Rewrite] = field(default_factory=dict)
    # Builds the initial rows of new tables from existing ones.
    derive_tables: Derive = lambda get_rows: {}

    @property
    def model_names(self) -> set[str]:
        return {
            *self.added_columns,
            *self.column_rewrites,
            *self.row_rewrites,
            *["event"] * bool(self.column_rewrites),
        }

    def upgrade_row(self, model_name: str, row: Row) -> None:
        row.update(
            deepcopy(self.added_columns[model_name]) if model_name in self.added_columns else {}
        )
        for rewrites in (self.column_rewrites, self.row_rewrites):
            if model_name in rewrites:
                rewrites[model_name](row)
        if model_name == "event":
            rewrite_undo_records(row, self.column_rewrites)
