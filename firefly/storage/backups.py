"""Backups are SQLite files, whichever database they came from.

Each carries its own list of migrations, so a later version opens it by migrating it. Rows outside
`INCLUDED_TABLES` are never written to a backup, and never restored from one.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Container, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, connections, transaction
from django.db.utils import ConnectionHandler

from campaigns.journal.transactions import open_read_transaction, refresh_statistics
from campaigns.models import Campaign, User
from firefly.storage import checksums, schema
from firefly.storage.backup_tables import INCLUDED_TABLES
from firefly.storage.data_directory import StartupError
from firefly.storage.durability import replace_durably, sync_directory

BACKUP_RETENTION_COUNT = 7
# This may be the only copy of a deleted campaign, so it is kept beyond BACKUP_RETENTION_COUNT.
MIN_RETENTION_BY_REASON = {"before-deletion": timedelta(days=30)}
TEMPORARY_FILE_TIMEOUT = timedelta(hours=1)
TIMESTAMP_FORMAT = "%Y%m%d-%H%M%S-%f"


@contextmanager
def _open_sqlite_file(path: Path) -> Iterator[Any]:
    """Register the SQLite file at `path` as a thread-local Django connection, and yield it."""
    handler = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    database = handler["default"]
    # A restore opens two files at once, so each needs a unique alias.
    database.alias = str(path)
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


def _copy_rows(source: Any, target: Any, included_tables: Container[str] = INCLUDED_TABLES) -> None:
    """Truncate every table of `target`, then copy the rows of `included_tables` from `source`."""
    # Use historical models: the schema of `source` may be older than this code.
    all_models = schema.list_models(source)
    models = [model for model in all_models if model._meta.db_table in included_tables]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        tables = [model._meta.db_table for model in all_models]
        for statement in target.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
        for model in models:
            rows = model._base_manager.using(source.alias).order_by("pk").iterator(1000)
            while batch := list(islice(rows, 1000)):
                model._base_manager.using(target.alias).bulk_create(batch)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_sqlite_file(source: Path, target: Path) -> None:
    """Copy the schema and the included tables' rows, from one snapshot, into an empty file."""
    with closing(sqlite3.connect(target, timeout=20, autocommit=True)) as database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
        database.execute("ATTACH ? AS source", [str(source)])
        database.execute("BEGIN")
        schema = database.execute(
            "SELECT name, sql FROM source.sqlite_master WHERE name NOT GLOB 'sqlite_*' "
            "ORDER BY type != 'table'"
        ).fetchall()
        for _, statement in schema:
            database.execute(statement)
        for table in (name for name, _ in schema if name in INCLUDED_TABLES):
            database.execute(f"INSERT INTO main.{table} SELECT * FROM source.{table}")
        # Keeps the ids of deleted rows from being reused.
        database.execute("DELETE FROM main.sqlite_sequence")
        database.execute("INSERT INTO main.sqlite_sequence SELECT * FROM source.sqlite_sequence")
        database.execute("COMMIT")


def has_data() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


@contextmanager
def _create_temporary_directory(parent_directory: Path, prefix: str) -> Iterator[Path]:
    delete_stale_directories(parent_directory)
    with tempfile.TemporaryDirectory(dir=parent_directory, prefix=prefix) as directory:
        yield Path(directory)


def delete_stale_directories(parent_directory: Path) -> None:
    """Delete the temporary directories of killed backups and restores, and no other files."""
    idle_since = (datetime.now(UTC) - TEMPORARY_FILE_TIMEOUT).timestamp()
    for directory in (
        *parent_directory.glob(".backup-????????"),
        *parent_directory.glob(".restore-????????"),
    ):
        with suppress(OSError):
            files = list(directory.iterdir())
            has_only_backup_files = all(
                file.name.partition("-")[0] in ("draft", "copy") for file in files
            )
            if has_only_backup_files and all(
                path.stat().st_mtime < idle_since for path in (directory, *files)
            ):
                shutil.rmtree(directory)


def _stat_database_files(database: Path) -> dict[str, tuple[int, int]]:
    paths = {suffix: Path(f"{database}{suffix}") for suffix in ("", "-wal")}
    stats = {suffix: path.stat() for suffix, path in paths.items() if path.exists()}
    return {suffix: (stat.st_size, stat.st_mtime_ns) for suffix, stat in stats.items()}


@contextmanager
def ensure_readable(database: Path, fallback_directory: Path) -> Iterator[None]:
    """Connect to a temporary copy in `fallback_directory` if `database` cannot be read in place.

    In WAL mode, even a reader must create files in the database's directory.
    """
    with ExitStack() as stack:
        try:
            has_data()
        except OperationalError:
            connection.close()
            copy_path = (
                stack.enter_context(_create_temporary_directory(fallback_directory, ".backup-"))
                / "copy"
            )
            initial_stats = _stat_database_files(database)
            for suffix in initial_stats:
                shutil.copyfile(f"{database}{suffix}", f"{copy_path}{suffix}")
            if _stat_database_files(database) != initial_stats:
                raise StartupError(f"{database} changed while it was read. Try again.") from None
            stack.callback(connection.settings_dict.update, NAME=str(database))
            stack.callback(connection.close)
            connection.settings_dict["NAME"] = str(copy_path)
        yield


def write_backup(path: Path) -> None:
    """Write a backup to `path` atomically. This is safe while the server runs."""
    with _create_temporary_directory(path.parent, ".backup-") as temporary_directory:
        temporary_path = temporary_directory / "draft"
        temporary_path.touch(0o600)
        if connection.vendor == "sqlite":
            _copy_sqlite_file(Path(connection.settings_dict["NAME"]), temporary_path)
        else:
            with open_read_transaction(), _open_sqlite_file(temporary_path) as backup_database:
                schema.apply_migrations(backup_database, reference=connection)
                _copy_rows(connection, backup_database)
        checksums.write_checksum(temporary_path)
        replace_durably(temporary_path, path)


def _list_backups(reason: str) -> list[Path]:
    return sorted((settings.DATA / "backups").glob(f"{reason}-*.sqlite3"))


def create_backup(reason: str) -> Path:
    """Write a backup in the data directory, and prune old backups with the same `reason`."""
    path: Path = (
        settings.DATA / "backups" / f"{reason}-{datetime.now(UTC):{TIMESTAMP_FORMAT}}.sqlite3"
    )
    path.parent.mkdir(0o700, exist_ok=True)
    sync_directory(settings.DATA)
    write_backup(path)
    cutoff = datetime.now(UTC) - MIN_RETENTION_BY_REASON.get(reason, timedelta())
    cutoff_stem = f"{reason}-{cutoff:{TIMESTAMP_FORMAT}}"
    for old_path in _list_backups(reason)[:-BACKUP_RETENTION_COUNT]:
        if old_path.stem < cutoff_stem:
            old_path.unlink(missing_ok=True)
    return path


def create_daily_backup() -> None:
    yesterday = (datetime.now(UTC) - timedelta(days=1)).timestamp()
    if all(path.stat().st_mtime < yesterday for path in _list_backups("daily")) and has_data():
        create_backup("daily")


def _build_damage_error(path: Path) -> StartupError:
    return StartupError(
        f"{path} is damaged, or is not a Firefly Ledger backup. Nothing was changed."
    )


def _verify_and_migrate(backup_database: Any, path: Path) -> None:
    try:
        with backup_database.cursor() as cursor:
            is_intact = cursor.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            is_intact = is_intact and not cursor.execute("PRAGMA foreign_key_check").fetchone()
        is_app_database = any(
            app == "campaigns" for app, _ in schema.list_applied_migrations(backup_database)
        )
    except DatabaseError:
        is_intact = is_app_database = False
    if not (is_intact and is_app_database):
        raise _build_damage_error(path)
    schema.apply_migrations(backup_database)


def _preserve_current_data(*, replace: bool) -> Path | None:
    """Back up the current data, or move a corrupt database aside. Return the path, if any."""
    try:
        is_populated, is_corrupt = has_data(), False
    except DatabaseError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") not in (
            "SQLITE_CORRUPT",
            "SQLITE_NOTADB",
        ):
            raise
        is_populated = is_corrupt = True
    if is_populated and not replace:
        raise StartupError("This installation already holds data. Add --replace to overwrite it.")
    if not is_corrupt:
        return create_backup("before-restore") if is_populated else None
    connection.close()
    database_path = Path(connection.settings_dict["NAME"])
    quarantine_directory = Path(tempfile.mkdtemp(prefix="damaged-", dir=database_path.parent))
    for path in filter(
        Path.exists, (Path(f"{database_path}{suffix}") for suffix in ("", "-wal", "-shm"))
    ):
        path.rename(quarantine_directory / path.name)
    return quarantine_directory


def restore_backup(path: Path, *, replace: bool) -> Path | None:
    """Restore the backup at `path`. Return where the previous data was saved, if there was any."""
    with _create_temporary_directory(settings.DATA, ".restore-") as temporary_directory:
        copy_path = Path(shutil.copyfile(path, temporary_directory / "copy"))
        if not checksums.verify_and_clear_checksum(copy_path):
            raise _build_damage_error(path)
        with _open_sqlite_file(copy_path) as backup_database:
            _verify_and_migrate(backup_database, path)
            Campaign.objects.using(backup_database.alias).update(renewal_cause="restore")
            previous_data_path = _preserve_current_data(replace=replace)
            if connection.vendor == "sqlite":
                _copy_sqlite_file(copy_path, temporary_directory / "draft")
                connection.ensure_connection()
                with closing(sqlite3.connect(temporary_directory / "draft")) as source:
                    source.backup(connection.connection)
            else:
                schema.apply_migrations(connection)
                _copy_rows(backup_database, connection)
                refresh_statistics()
    return previous_data_path
