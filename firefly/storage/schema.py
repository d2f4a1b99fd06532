"""Migrations for the installation's database or a backup."""

from typing import Any

from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from firefly.storage.data_directory import StartupError


def list_applied_migrations(database: Any) -> list[tuple[str, str]]:
    return list(MigrationRecorder(database).applied_migrations())


def has_pending_migrations(database: Any) -> bool:
    known, applied = (
        set(MigrationExecutor(database).loader.graph.nodes),
        set(list_applied_migrations(database)),
    )
    if any(app == "campaigns" for app, _ in applied - known):
        raise StartupError("That data comes from a newer Firefly Ledger. Upgrade this one first.")
    return not known <= applied


def _list_known_migrations(executor: MigrationExecutor, database: Any) -> list[tuple[str, str]]:
    return [key for key in list_applied_migrations(database) if key in executor.loader.graph.nodes]


def apply_migrations(database: Any, reference: Any = None) -> None:
    """Migrate `database` to the latest schema, or to that of the `reference` database."""
    if not has_pending_migrations(database):
        return
    executor = MigrationExecutor(database)
    graph = executor.loader.graph
    target_keys = set(_list_known_migrations(executor, reference) if reference else graph.nodes)
    plan = [
        step
        for step in executor.migration_plan(graph.leaf_nodes())
        if _get_migration_key(step) in target_keys
    ]
    executor.migrate(graph.leaf_nodes(), plan)


def _get_migration_key(step: tuple[Any, bool]) -> tuple[str, str]:
    return step[0].app_label, step[0].name


def list_models(database: Any) -> list[Any]:
    executor = MigrationExecutor(database)
    state = executor.loader.project_state(_list_known_migrations(executor, database))
    return [model for model in state.apps.get_models() if not model._meta.proxy]
