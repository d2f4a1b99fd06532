"""Notifies long-polling requests when a campaign changes."""

import asyncio
import os
import secrets
from collections import defaultdict

from django.db import connection, transaction

AFTER_HEADER = "Live-After"
SINCE_HEADER = "Live-Since"
UNCHANGED_HEADER = "live-quiet"
NOTIFY_CHANNEL = "firefly_ledger"
_HOST_ID = secrets.token_hex(8)


class ChangeBroker:
    """Runs on the server's event loop. `wake_waiters` is safe to call from other threads."""

    def __init__(self) -> None:
        self.sequence = 0
        self.closed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        self._last_change_sequence: dict[int | None, int] = {}
        self._waiters: defaultdict[int, set[asyncio.Future[None]]] = defaultdict(set)

    def attach_loop(self) -> None:
        self._loop = asyncio.get_running_loop()

    def watch_campaign(self, campaign_id: int, *, since: int) -> asyncio.Future[None]:
        """Return a future that resolves once the campaign has changed after sequence `since`."""
        future = asyncio.get_running_loop().create_future()
        if (
            max(
                self._last_change_sequence.get(campaign_id, 0),
                self._last_change_sequence.get(None, 0),
            )
            > since
        ):
            future.set_result(None)
        else:
            self._waiters[campaign_id].add(future)
            future.add_done_callback(self._waiters[campaign_id].discard)
        return future

    def wake_waiters(self, campaign_id: int | None) -> None:
        """Resolve the futures for `campaign_id`, or for every campaign if it is None."""
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._resolve_futures, campaign_id)

    def close(self) -> None:
        self.closed = True
        self.wake_waiters(None)

    def _resolve_futures(self, campaign_id: int | None) -> None:
        self.sequence += 1
        self._last_change_sequence[campaign_id] = self.sequence
        for changed_id in list(self._waiters) if campaign_id is None else [campaign_id]:
            for future in self._waiters.pop(changed_id, ()):
                if not future.done():
                    future.set_result(None)


broker = ChangeBroker()


def _get_process_id() -> str:
    return f"{_HOST_ID}-{os.getpid()}"


def publish_change(campaign_id: int) -> None:
    """Wake the waiters of `campaign_id` in every worker when the transaction commits."""
    transaction.on_commit(lambda: broker.wake_waiters(campaign_id))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_notify(%s, %s)", [NOTIFY_CHANNEL, f"{_get_process_id()} {campaign_id}"]
            )


def handle_notification(payload: str) -> None:
    """Wake local waiters for a NOTIFY `payload` that another process's `publish_change` sent."""
    sender_id, _, campaign_id = payload.partition(" ")
    if sender_id != _get_process_id() and campaign_id.isdecimal():
        broker.wake_waiters(int(campaign_id))
