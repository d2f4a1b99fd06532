"""Transactions with the same semantics on SQLite and PostgreSQL."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from campaigns.models import Event, Job, LedgerEntry, Loan

# SQLite's busy handler sleeps in long intervals. Waiting on this lock is several times faster.
sqlite_write_lock = threading.RLock()


@contextmanager
def open_write_transaction() -> Iterator[None]:
    with (
        sqlite_write_lock if connection.vendor == "sqlite" else nullcontext(),
        transaction.atomic(),
    ):
        yield


def yield_write_lock() -> None:
    """Let other writers run between a long task's transactions, since neither lock is fair."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.01)


@contextmanager
def open_read_transaction() -> Iterator[None]:
    """Read from one consistent snapshot without blocking writers."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not `atomic`, which is configured to take the write lock immediately.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def refresh_statistics() -> None:
    """Run ANALYZE after a bulk load, or PostgreSQL uses stale statistics until autovacuum."""
    if connection.vendor == "postgresql":
        tables = ", ".join(model._meta.db_table for model in (Event, LedgerEntry, Job, Loan))
        connection.cursor().execute(f"ANALYZE {tables}")
