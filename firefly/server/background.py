"""The background threads of each worker process."""

import logging
import random
import threading
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from campaigns.journal import compaction, notifications, transit
from campaigns.models.submissions import Submission
from firefly.server import discord
from firefly.storage import backups, locks

POOL_OPTIONS = {
    "min_size": 2,
    "max_size": settings.THREADS + 1,
    "timeout": 3,
    # Otherwise the reconnection backoff grows to minutes while the database is down.
    "reconnect_timeout": 2,
}

logger = logging.getLogger(__name__)


def _listen_for_notifications(parameters: dict[str, Any], pool: Any) -> None:
    """LISTEN for changes from other workers and hosts. Reconnect after any database error."""
    # Imported here, so that SQLite needs no libpq.
    import psycopg

    while True:
        with suppress(psycopg.Error), psycopg.connect(**parameters, autocommit=True) as listener:
            listener.execute(f"SELECT pg_advisory_lock_shared({locks.SERVER_LOCK_KEY})")
            listener.execute(f"LISTEN {notifications.NOTIFY_CHANNEL}")
            # After a reconnection, pooled connections may be broken and notifications lost.
            pool.check()
            notifications.broker.wake_waiters(None)
            while True:
                for notification in listener.notifies(timeout=30):
                    notifications.handle_notification(notification.payload)
                listener.execute("SELECT 1")
        time.sleep(0.5)


def _back_up_daily() -> None:
    # Add jitter, so that workers do not all create the same backup.
    time.sleep(random.uniform(30, 300))
    while True:
        try:
            Submission.delete_expired()
            backups.create_daily_backup()
        except Exception:
            logger.exception("The daily backup failed")
        finally:
            connection.close()
        time.sleep(3600)


def _delete_abandoned_campaigns(idle_since: datetime | None) -> None:
    while True:
        try:
            # /healthz reports database outages, so they are not logged here.
            with suppress(InterfaceError, OperationalError):
                transit.delete_abandoned_campaigns(idle_since)
                compaction.compact_database()
        except Exception:
            logger.exception("Removing a hidden campaign failed")
        finally:
            connection.close()
        idle_since = None
        time.sleep(transit.IDLE_TIMEOUT.total_seconds())


def start_background_threads() -> None:
    if connection.vendor == "postgresql":
        # Enable pooling late: a pool is not fork-safe, and would mask the first connection's error.
        connection.settings_dict["OPTIONS"]["pool"] = POOL_OPTIONS
        arguments = connection.get_connection_params(), connection.pool  # type: ignore[attr-defined]
        threading.Thread(target=_listen_for_notifications, args=arguments, daemon=True).start()
    # SQLite has one worker, so any import or deletion from before its start is abandoned.
    idle_since = timezone.now() if connection.vendor == "sqlite" else None
    threading.Thread(target=_delete_abandoned_campaigns, args=[idle_since], daemon=True).start()
    if settings.DISCORD_URL:
        discord.WebhookPoller().start()
    if not settings.DEMO:
        threading.Thread(target=_back_up_daily, daemon=True).start()
