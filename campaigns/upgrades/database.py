"""Migration operations that process database rows in batches, as dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from msgspec.json import encode

from campaigns.upgrades.rows import Row, Upgrade

BATCH_SIZE = 1000


def _iterate_batches(model: Any, connection: Any) -> Iterator[list[Row]]:
    # A backup is migrated under its own database alias.
    rows = model._base_manager.using(connection.alias).order_by("pk")
    last_id = 0
    while batch := list(rows.filter(pk__gt=last_id).values()[:BATCH_SIZE]):
        last_id = batch[-1]["id"]
        yield batch


def _upgrade_batch(upgrade: Upgrade, model: Any, connection: Any, batch: list[Row]) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    updates: defaultdict[tuple[str, ...], list[list[Any]]] = defaultdict(list)
    for row in batch:
        encoded_before = {name: encode(value) for name, value in row.items()}
        upgrade.upgrade_row(model._meta.model_name, row)
        if changed_columns := tuple(
            name for name in row if encode(row[name]) != encoded_before[name]
        ):
            values = [
                fields[name].get_db_prep_save(row[name], connection) for name in changed_columns
            ]
            updates[changed_columns].append([*values, row["id"]])
    quote = connection.ops.quote_name
    # Not `bulk_update`, which builds an expression for every value and is many times slower.
    with connection.cursor() as cursor:
        for column_names, parameter_rows in updates.items():
            assignments = ", ".join(f"{quote(fields[name].column)} = %s" for name in column_names)
            table = quote(model._meta.db_table)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", parameter_rows)


def _insert_derived_rows(upgrade: Upgrade, apps: Any, connection: Any) -> None:
    def iterate_rows(model_name: str) -> Iterator[Row]:
        return chain.from_iterable(
            _iterate_batches(apps.get_model("campaigns", model_name), connection)
        )

    for model_name, derived_rows in upgrade.derive_tables(iterate_rows).items():
        model = apps.get_model("campaigns", model_name)
        # The table is empty, so the database assigns the same ids, starting from 1.
        instances = [model(**row | {"id": None}) for row in derived_rows]
        model._base_manager.using(connection.alias).bulk_create(instances, BATCH_SIZE)


def _check_deferred_constraints(connection: Any) -> None:
    """Run pending foreign key checks, since PostgreSQL cannot alter a table that has any."""
    if connection.vendor == "postgresql":
        connection.check_constraints()


def upgrade_rows(upgrade: Upgrade, apps: Any, schema_editor: Any) -> None:
    """Apply `upgrade`. Call this after adding the new columns and before removing the old."""
    connection = schema_editor.connection
    for model_name in sorted(upgrade.model_names):
        model = apps.get_model("campaigns", model_name)
        for batch in _iterate_batches(model, connection):
            _upgrade_batch(upgrade, model, connection, batch)
    _insert_derived_rows(upgrade, apps, connection)
    _check_deferred_constraints(connection)


def add_up_totals(apps: Any, schema_editor: Any) -> None:
    """Create a `Total` for each crew and kind of ledger entry."""
    connection = schema_editor.connection
    entries, totals = (
        apps.get_model("campaigns", model_name)._base_manager.using(connection.alias)
        for model_name in ("ledgerentry", "total")
    )
    sums: Counter[tuple[int, str]] = Counter()
    for crew_id, kind, amount in entries.values_list("crew", "kind", "amount").iterator(BATCH_SIZE):
        sums[crew_id, kind] += amount
    totals.bulk_create(
        [
            totals.model(crew_id=crew_id, kind=kind, amount=sums[crew_id, kind])
            for crew_id, kind in sums
        ],
        BATCH_SIZE,
    )
    _check_deferred_constraints(connection)


def measure_campaigns(apps: Any, schema_editor: Any) -> None:
    """Set each campaign's `stored_bytes` to an upper bound on its export size."""
    connection = schema_editor.connection
    crews = apps.get_model("campaigns", "crew")._base_manager.using(connection.alias)
    campaign_id_by_crew = dict(crews.values_list("pk", "campaign_id"))
    bytes_by_campaign: Counter[int] = Counter()
    for model_name in (
        *("world", "crew", "ship", "character", "loan", "job", "note", "procedure"),
        *("contact", "alias", "event", "ledgerentry", "night"),
    ):
        for batch in _iterate_batches(apps.get_model("campaigns", model_name), connection):
            for row in batch:
                row.pop("words", None)
                bytes_by_campaign[
                    row.get("campaign_id") or campaign_id_by_crew[row["crew_id"]]
                ] += len(encode(row)) + 2
    campaigns = apps.get_model("campaigns", "campaign")._base_manager.using(connection.alias)
    for campaign_id, size in bytes_by_campaign.items():
        campaigns.filter(pk=campaign_id).update(stored_bytes=size)
    _check_deferred_constraints(connection)
