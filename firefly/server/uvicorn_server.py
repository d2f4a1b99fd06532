"""Runs the app under uvicorn on Windows, which gunicorn does not support."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from firefly.server.gateway import HEADER_TIMEOUT_SECONDS, Gateway

# On Windows, select() fails with more than 512 sockets.
MAX_CONNECTIONS = 500


class HeaderTimeoutProtocol(H11Protocol):
    """Add a request header timeout, which uvicorn lacks, and a connection limit."""

    _header_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_header_timer()
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()

    def on_response_complete(self) -> None:
        self._start_header_timer()
        super().on_response_complete()

    def _start_header_timer(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
        self._header_timer = self.loop.call_later(HEADER_TIMEOUT_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


def run_server(
    application: Gateway, listener: socket.socket, workers: int, start_worker: Callable[[], None]
) -> None:
    start_worker()
    config = uvicorn.Config(
        application,
        interface="asgi3",
        http=HeaderTimeoutProtocol,
        # The proactor loop closes the listening socket if a client disconnects during accept.
        loop="asyncio:SelectorEventLoop",
        lifespan="off",
        access_log=False,
        log_level="critical",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
