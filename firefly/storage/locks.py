"""Locks that exclude a second server or a restore while a database is being served."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

from firefly.storage.data_directory import StartupError, translate_errors

# Every worker holds this advisory lock in shared mode, on its LISTEN connection.
SERVER_LOCK_KEY = "hashtext('firefly-ledger serving')"


@contextmanager
def lock_sqlite_database(hint: str) -> Iterator[None]:
    """Hold an exclusive lock on a sidecar file, or raise `StartupError` with `hint`.

    A SQLite lock is portable, and is released when its process exits.
    """
    if connection.vendor != "sqlite":
        yield
        return
    path = Path(f"{connection.settings_dict['NAME']}-serving")
    with translate_errors(f"write to {path.parent}"):
        lock = sqlite3.connect(path, timeout=2)
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            is_locked = error.sqlite_errorname == "SQLITE_BUSY"
            locked_message = f"A server is running on {path.parent}. {hint}"
            raise StartupError(
                locked_message if is_locked else f"Cannot write to {path.parent}: {error}"
            ) from error
        yield


def require_no_server_on_postgresql(hint: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_try_advisory_lock({SERVER_LOCK_KEY})")
            if not cursor.fetchone()[0]:
                raise StartupError(f"A server is running on this database. {hint}")
