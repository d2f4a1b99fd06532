"""Upgrades from older stored formats, shared by migrations and campaign file imports.

They operate on rows as dictionaries, and import no models or rules, which change between versions.
"""

from collections.abc import Callable, Iterable

from campaigns.upgrades.rows import Row, Upgrade
from campaigns.upgrades.version_2 import upgrade_1_to_2
from campaigns.upgrades.version_3 import upgrade_2_to_3

# Keyed by source version.
UPGRADES: dict[int, Upgrade] = {1: upgrade_1_to_2, 2: upgrade_2_to_3}
VERSION = 3


def upgrade_row(model_name: str, row: Row, version: int) -> None:
    """Upgrade `row` in place from `version` to VERSION."""
    for source_version in range(version, VERSION):
        UPGRADES[source_version].upgrade_row(model_name, row)


def derive_new_tables(
    version: int, get_rows: Callable[[str], Iterable[Row]]
) -> dict[str, list[Row]]:
    """Return, by model name, the rows of the tables that were added after `version`."""
    rows_by_model: dict[str, list[Row]] = {}
    for source_version in range(version, VERSION):
        rows_by_model |= UPGRADES[source_version].derive_tables(get_rows)
    return rows_by_model
