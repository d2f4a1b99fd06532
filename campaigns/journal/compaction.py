"""Removes deleted text from SQLite's files.

`secure_delete` zeroes a deleted row, but not the copies left by earlier page splits or in the WAL.
Only VACUUM and a truncating checkpoint remove those. `user_version` is 1 while a VACUUM is pending.
"""

import logging
from typing import Any

from django.db import OperationalError, connection

from campaigns.journal.transactions import sqlite_write_lock

# VACUUM blocks writers, so a larger database is vacuumed at the next server start.
MAX_ONLINE_VACUUM_BYTES = 64 * 2**20
CHECKPOINT_TIMEOUT_MS = 200

logger = logging.getLogger(__name__)


def _run_pragma(pragma: str) -> Any:
    with connection.cursor() as cursor:
        row = cursor.execute(f"PRAGMA {pragma}").fetchone()
    return row and row[0]


def schedule_vacuum() -> None:
    """Mark a VACUUM as pending. The mark commits or rolls back with the current transaction."""
    if connection.vendor == "sqlite":
        _run_pragma("user_version = 1")


def _vacuum_if_scheduled(*, offline: bool) -> None:
    used_pages = _run_pragma("page_count") - _run_pragma("freelist_count")
    is_small = used_pages * _run_pragma("page_size") <= MAX_ONLINE_VACUUM_BYTES
    if _run_pragma("user_version") and (offline or is_small):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        _run_pragma("user_version = 0")


def _truncate_wal() -> None:
    """Truncate the WAL, or give up after CHECKPOINT_TIMEOUT_MS, since waiting blocks writers."""
    original_timeout = _run_pragma("busy_timeout")
    _run_pragma(f"busy_timeout = {CHECKPOINT_TIMEOUT_MS}")
    try:
        _run_pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _run_pragma(f"busy_timeout = {original_timeout}")


def compact_database(*, offline: bool = False) -> None:
    """Run a pending VACUUM and truncate the WAL. `offline` ignores MAX_ONLINE_VACUUM_BYTES."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with sqlite_write_lock:
        try:
            try:
                _vacuum_if_scheduled(offline=offline)
            finally:
                _truncate_wal()
        except OperationalError as error:
            logger.error("Compacting the database failed, and will be retried: %s", error)
