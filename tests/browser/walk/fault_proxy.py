"""Serves the app on a thread of this process, behind a fault-injecting ASGI proxy."""

import asyncio
import socket
import threading
from contextlib import contextmanager

import uvicorn
from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from campaigns.journal import notifications
from firefly.server.gateway import Gateway


async def _discard_message(message):
    pass


class FaultProxy:
    def __init__(self, app):
        self.app, self.url, self.active_post_count = app, "", 0
        self.clear_faults()

    def clear_faults(self):
        # "requests" drops POSTs, except Only-Ask status checks. "responses" drops the response
        # to every POST, after the app has handled it.
        self.drop_mode = ""
        self.delay_updates = False

    async def __call__(self, scope, receive, send):
        headers = dict(scope["headers"])
        if scope["method"] != "POST":
            return await self.app(
                scope, receive, self._wrap_with_delay(send) if b"live-after" in headers else send
            )
        self.active_post_count += 1
        try:
            if self.drop_mode == "responses":
                await self.app(scope, receive, _discard_message)
            elif not self.drop_mode or b"only-ask" in headers:
                return await self.app(scope, receive, send)
            await send({"type": "http.response.start", "status": 502, "headers": []})
            await send({"type": "http.response.body", "body": b"Bad Gateway"})
        finally:
            self.active_post_count -= 1

    def _wrap_with_delay(self, send):
        async def send_after_delay(message):
            while self.delay_updates:
                await asyncio.sleep(0.01)
            await send(message)

        return send_after_delay


@contextmanager
def serve_app():
    """Yields the proxy. The app shares the test database, so tests can restore and read rows."""
    proxy = FaultProxy(Gateway(WSGIMiddleware(get_wsgi_application())))
    options = {"lifespan": "off", "log_config": None, "timeout_graceful_shutdown": 1}
    server = uvicorn.Server(uvicorn.Config(proxy, interface="asgi3", **options))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        proxy.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield proxy
        finally:
            proxy.clear_faults()
            notifications.broker.wake_waiters(None)
            server.should_exit = True
            thread.join()
