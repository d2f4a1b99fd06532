"""ASGI middleware for buffering and long polling, so that clients never block Django's threads.

Request and response bodies are buffered outside the thread pool. When a view returns
`UNCHANGED_HEADER`, the request waits here without a thread or database connection, and is
dispatched again when its campaign changes.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.urls import reverse

from campaigns.journal import notifications
from campaigns.journal.size import MAX_FILE_BYTES

POLL_TIMEOUT_SECONDS = 25
MAX_POLLS_PER_ACCOUNT = 30
TRANSFER_TIMEOUT_SECONDS = 60
# Enforced by the servers. It exceeds the 60 seconds for which proxies reuse an idle connection.
HEADER_TIMEOUT_SECONDS = 75
LINGER_SECONDS = 30
CHUNK_SIZE = 256 * 1024
MAX_FORM_BYTES = 1024 * 1024

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]


def _build_response_start(status: int, text: str, *extra_headers: tuple[bytes, bytes]) -> Message:
    headers = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store"), *extra_headers]
    if text:
        headers.append((b"content-length", b"%d" % len(text)))
    return {"type": "http.response.start", "status": status, "headers": headers}


async def _send_response(send: Send, status: int, text: str = "") -> None:
    await send(_build_response_start(status, text))
    await send({"type": "http.response.body", "body": text.encode()})


async def _reject_request(
    send: Send, status: int, text: str, receive_remaining: Receive | None = None
) -> None:
    """Send an error response, drain the request body, and close the connection.

    Closing with unread data resets the connection, and Firefox reads no response until its upload
    ends. Draining stops after `LINGER_SECONDS`.
    """
    await send(_build_response_start(status, text, (b"connection", b"close")))
    await send({"type": "http.response.body", "body": text.encode(), "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while receive_remaining and (await receive_remaining()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


async def _stream_response(start_message: Message, response_body: IO[bytes], send: Send) -> None:
    """Send `response_body` in chunks. Stop if the client disconnects or times out."""
    response_body.seek(0)
    with suppress(OSError):
        await send(start_message)
        more_body = True
        while more_body:
            chunk = response_body.read(CHUNK_SIZE)
            more_body = len(chunk) == CHUNK_SIZE
            async with asyncio.timeout(TRANSFER_TIMEOUT_SECONDS):
                await send({"type": "http.response.body", "body": chunk, "more_body": more_body})


class Gateway:
    def __init__(self, app: App) -> None:
        self.app = app
        self.active_request_count = 0
        self.upload_path = reverse("import_campaign")
        self.poll_counts: Counter[int] = Counter()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        notifications.broker.attach_loop()
        content_length = int(dict(scope["headers"]).get(b"content-length", 0))
        limit = (
            MAX_FILE_BYTES
            if content_length > MAX_FORM_BYTES and await self._can_upload(scope)
            else MAX_FORM_BYTES
        )
        more_body = True
        with SpooledTemporaryFile(MAX_FORM_BYTES) as body:
            while max(content_length, body.tell()) <= limit:
                try:
                    message = await asyncio.wait_for(receive(), TRANSFER_TIMEOUT_SECONDS)
                except TimeoutError:
                    return await _reject_request(
                        send, 408, "The request stopped arriving. Send it again."
                    )
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                more_body = message.get("more_body", False)
                if not more_body and body.tell() <= limit:
                    return await self._handle_request(scope, body, receive, send)
        error_text = f"That is too large. The limit is {limit >> 20} MB."
        await _reject_request(send, 413, error_text, receive if more_body else None)

    async def _can_upload(self, scope: Message) -> bool:
        """Return whether this is the import URL, and a GET of it by this client succeeds."""
        statuses: list[int | None] = []

        async def record_status(message: Message) -> None:
            statuses.append(message.get("status"))

        if scope["path"] == self.upload_path:
            await asyncio.shield(
                self._call_django(scope | {"method": "GET"}, BytesIO(), record_status)
            )
        return 200 in statuses

    async def _handle_request(
        self, scope: Message, body: IO[bytes], receive: Receive, send: Send
    ) -> None:
        deadline = asyncio.get_running_loop().time() + POLL_TIMEOUT_SECONDS
        while not notifications.broker.closed:
            sequence = notifications.broker.sequence
            # Shielded: cancellation would leave Django's thread blocked in mid-response.
            waiter_ids = await asyncio.shield(self._call_django(scope, body, send))
            if waiter_ids is None:
                return
            campaign_id, account_id = waiter_ids
            if not await self._wait_for_change(
                campaign_id, account_id, sequence, deadline, receive
            ):
                return await _send_response(send, 204)
        await _send_response(send, 503, "The server is stopping. Nothing was changed.")

    async def _wait_for_change(
        self, campaign_id: int, account_id: int, sequence: int, deadline: float, receive: Receive
    ) -> bool:
        """Return True on a change, or False on timeout, disconnection or too many open polls."""
        if self.poll_counts[account_id] >= MAX_POLLS_PER_ACCOUNT:
            return False
        self.poll_counts[account_id] += 1
        changed = notifications.broker.watch_campaign(campaign_id, since=sequence)
        disconnected = asyncio.ensure_future(receive())
        try:
            timeout = deadline - asyncio.get_running_loop().time()
            futures: list[asyncio.Future[Any]] = [changed, disconnected]
            await asyncio.wait(futures, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            return changed.done()
        finally:
            changed.cancel()
            disconnected.cancel()
            self.poll_counts[account_id] -= 1

    async def _call_django(self, scope: Message, body: IO[bytes], send: Send) -> list[int] | None:
        """Send Django's response, or return the [campaign ID, account ID] to wait on."""
        start_message: Message = {}
        body.seek(0)

        async def replay_body() -> Message:
            chunk = body.read(CHUNK_SIZE)
            return {"type": "http.request", "body": chunk, "more_body": len(chunk) == CHUNK_SIZE}

        async def buffer_response(message: Message) -> None:
            if message["type"] == "http.response.start":
                start_message.update(message)
            else:
                response_body.write(message.get("body", b""))

        self.active_request_count += 1
        try:
            with SpooledTemporaryFile(MAX_FORM_BYTES) as response_body:
                await self.app(scope, replay_body, buffer_response)
                if waiter_key := dict(start_message["headers"]).get(
                    notifications.UNCHANGED_HEADER.encode()
                ):
                    return [int(part) for part in waiter_key.split()]
                await _stream_response(start_message, response_body, send)
                return None
        finally:
            self.active_request_count -= 1
