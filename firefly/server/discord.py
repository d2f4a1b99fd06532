"""Polls for queued Discord messages. Workers claim a webhook before they send to it."""

import atexit
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection

from campaigns.discord import sender

POLL_INTERVAL_SECONDS = 0.5
# Each webhook gets its own thread, so that one that hangs does not block the others.
MAX_SENDER_THREADS = 4
# Time to record an in-flight message's result. Below the worker's graceful timeout.
SHUTDOWN_TIMEOUT_SECONDS = 1.0

logger = logging.getLogger(__name__)


@contextmanager
def _log_errors() -> Iterator[None]:
    try:
        yield
    except InterfaceError, OperationalError:
        # /healthz reports database outages, so they are not logged here.
        connection.close()
    except Exception:
        logger.exception("Sending to Discord failed")


class WebhookPoller:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._sender_threads: dict[int, threading.Thread] = {}

    def start(self) -> None:
        threading.Thread(target=self._poll_webhooks, daemon=True).start()
        atexit.register(self._stop_threads)

    def _stop_threads(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + SHUTDOWN_TIMEOUT_SECONDS
        for thread in list(self._sender_threads.values()):
            thread.join(max(0, deadline - time.monotonic()))

    def _poll_webhooks(self) -> None:
        while not self._stopping.wait(POLL_INTERVAL_SECONDS):
            self._sender_threads = {
                pk: sender_thread
                for pk, sender_thread in self._sender_threads.items()
                if sender_thread.is_alive()
            }
            with _log_errors():
                due_webhooks = (
                    sender.get_due_webhooks()
                    .exclude(pk__in=list(self._sender_threads))
                    .order_by("not_before")
                )
                for pk in due_webhooks.values_list("pk", flat=True)[
                    : MAX_SENDER_THREADS - len(self._sender_threads)
                ]:
                    thread = threading.Thread(target=self._send_messages, args=[pk], daemon=True)
                    thread.start()
                    self._sender_threads[pk] = thread
            if connection.vendor == "postgresql":
                connection.close()

    def _send_messages(self, webhook_id: int) -> None:
        with _log_errors():
            while not self._stopping.is_set() and sender.send_next_batch(webhook_id):
                pass
        connection.close()
