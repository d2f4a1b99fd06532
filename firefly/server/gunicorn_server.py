"""Runs the app under gunicorn's own ASGI worker."""

import asyncio
import signal
import socket
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

from campaigns.journal import notifications
from firefly.server.gateway import HEADER_TIMEOUT_SECONDS, App, Gateway, Message, Receive, Send


class HeaderTimeoutProtocol(ASGIProtocol):  # type: ignore[misc]
    """Add a header timeout for a connection's first request, which gunicorn does not limit."""

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        timer = asyncio.get_running_loop().call_later(HEADER_TIMEOUT_SECONDS, transport.close)
        application = self.app

        async def handle_request(scope: Message, receive: Receive, send: Send) -> None:
            timer.cancel()
            await application(scope, receive, send)

        self.app: App = handle_request
        self._header_timer = timer

    def connection_lost(self, exc: Exception | None) -> None:
        self._header_timer.cancel()
        super().connection_lost(exc)


class Worker(gasgi.ASGIWorker):  # type: ignore[misc]
    """A worker that shuts down without waiting for long polls and idle connections."""

    _heartbeat: asyncio.Task[Any] | None = None

    def init_process(self) -> None:
        # gunicorn has no setting for the protocol class.
        gasgi.ASGIProtocol = HeaderTimeoutProtocol
        super().init_process()

    def notify(self) -> None:
        super().notify()
        if self.loop.is_running():
            self._heartbeat = asyncio.current_task()

    def handle_exit_signal(self) -> None:
        # Otherwise shutdown waits for the heartbeat's one-second sleep.
        if self.alive and self._heartbeat:
            self._heartbeat.cancel()
        super().handle_exit_signal()
        notifications.broker.close()
        self._stopping = asyncio.ensure_future(self._quit_when_idle())

    def handle_quit_signal(self) -> None:
        self.handle_exit_signal()

    async def _quit_when_idle(self) -> None:
        for _ in range(10):
            await asyncio.sleep(0.05)
            if not self.app.wsgi().active_request_count:
                break
        super().handle_quit_signal()


def run_server(
    application: Gateway, listener: socket.socket, workers: int, start_worker: Callable[[], None]
) -> None:
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": Worker,
        "post_worker_init": lambda worker: start_worker(),
        "asgi_lifespan": "off",
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "graceful_timeout": 2,
        "keepalive": HEADER_TIMEOUT_SECONDS,
        "loglevel": "error",
        "timeout": 120,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> object:
            return application

    # gunicorn reloads on SIGHUP, so it would outlive its terminal. Exit instead, unless under
    # nohup.
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    class Master(Arbiter):  # type: ignore[misc]
        def handle_hup(self) -> None:
            if not under_nohup:
                self.handle_term()

    Master(Server()).run()
