"""Timeouts and size limits, in-process and on both gunicorn and uvicorn."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.conf import settings

from firefly.server import gateway
from tests.drills import wait_until
from tests.firefly.server.sockets import (
    PARTIAL_REQUEST,
    USE_UVICORN,
    open_socket,
    read_response,
    wait_for_close,
)
from tests.servers import (
    POLL_WAIT_MARKER,
    REPORT_POLL_WAITS,
    HttpClient,
    Server,
    build_patched_launcher,
)

SCOPE = {"type": "http", "headers": [], "path": "/"}
HEADER_TIMEOUT_SECONDS = 2
SHORTEN_HEADER_TIMEOUT = f"""
from unittest.mock import patch
patch("firefly.server.gateway.HEADER_TIMEOUT_SECONDS", {HEADER_TIMEOUT_SECONDS}).start()
"""
# 16 MB exceeds the socket buffers, so the write blocks if the client does not read.
USE_LARGE_EXPORTS = """
from unittest.mock import patch
def write_campaign(campaign_id, output):
    output.write(bytes(2**24))
patch("campaigns.campaign_file.exporter.write_campaign", write_campaign).start()
"""


async def receive_complete_request():
    return {"type": "http.request"}


@pytest.fixture(scope="module", params=["", USE_UVICORN], ids=["gunicorn", "uvicorn"])
def server(request, tmp_path_factory):
    launcher = build_patched_launcher(
        SHORTEN_HEADER_TIMEOUT, REPORT_POLL_WAITS, USE_LARGE_EXPORTS, request.param
    )
    with Server(tmp_path_factory.mktemp("connections") / "data", launcher=launcher) as server:
        server.gm = server.create_host()
        server.bridge = server.gm.copy_client().create_campaign()
        yield server


def build_post_headers(length):
    return b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length


def test_stalled_download_does_not_block_the_app(monkeypatch):
    monkeypatch.setattr(gateway, "TRANSFER_TIMEOUT_SECONDS", 0.01)
    calls = []

    async def stream_download(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})
        for _ in range(8):
            await send({"type": "http.response.body", "body": bytes(2**20), "more_body": True})
        calls.append("app done")

    async def block_on_body(message):
        calls.append(message["type"])
        if message.get("body"):
            await asyncio.Event().wait()

    asyncio.run(gateway.Gateway(stream_download)(SCOPE, receive_complete_request, block_on_body))
    assert calls == ["app done", "http.response.start", "http.response.body"]


def test_stalled_request_body_returns_408(monkeypatch):
    monkeypatch.setattr(gateway, "TRANSFER_TIMEOUT_SECONDS", 0.01)
    messages = []

    async def record_message(message):
        messages.append(message)

    asyncio.run(gateway.Gateway(None)(SCOPE, asyncio.Event().wait, record_message))
    assert messages[0]["status"] == 408


def test_oversized_body_returns_413_before_a_time_limited_drain(monkeypatch):
    monkeypatch.setattr(gateway, "LINGER_SECONDS", 0.01)
    calls = []

    async def receive_endless_body():
        calls.append("read")
        await asyncio.sleep(0)
        return {"type": "http.request", "body": b"more", "more_body": True}

    async def record_message(message):
        calls.append(message.get("status") or message.get("body"))

    scope = SCOPE | {"headers": [(b"content-length", b"%d" % 2**40)]}
    asyncio.run(gateway.Gateway(None)(scope, receive_endless_body, record_message))
    assert calls[:3] == [413, b"That is too large. The limit is 1 MB.", "read"]


def test_connection_with_incomplete_headers_is_closed(server):
    with open_socket(server) as idle, open_socket(server) as partial, open_socket(server) as reused:
        partial.sendall(PARTIAL_REQUEST)
        reused.sendall(PARTIAL_REQUEST + b"\r\n")
        assert read_response(reused) == (200, b"ok\n")
        reused.sendall(PARTIAL_REQUEST)
        assert [wait_for_close(connection) for connection in (idle, partial, reused)] == [True] * 3


def test_partial_headers_do_not_reset_the_header_timeout(server):
    def send_slowly(connection):
        for _ in range(1000):
            connection.sendall(b"a")
            time.sleep(HEADER_TIMEOUT_SECONDS / 20)

    with open_socket(server) as connection:
        connection.sendall(PARTIAL_REQUEST + b"Slow: ")
        with pytest.raises(ConnectionError):
            send_slowly(connection)


def test_header_timeout_does_not_apply_to_polls_or_request_bodies(server):
    revision = server.gm.copy_client().get(server.bridge).revision
    with ThreadPoolExecutor() as pool, open_socket(server) as upload:
        upload.sendall(build_post_headers(2) + b"a")
        poll = pool.submit(server.gm.copy_client().poll_for_update, server.bridge, revision)
        wait_until(lambda: POLL_WAIT_MARKER in server.output)
        with open_socket(server) as idle:
            assert wait_for_close(idle)
        server.gm.copy_client().post(
            f"{server.bridge}dice/tray/", expression="s8", label="Still here"
        )
        assert "Still here" in poll.result().text
        upload.sendall(b"b")
        assert b"Stale form" in read_response(upload)[1]


def test_client_receives_413_after_sending_an_oversized_body(server):
    with open_socket(server) as connection:
        connection.sendall(build_post_headers(2**25) + bytes(2**25))
        assert read_response(connection) == (413, b"That is too large. The limit is 1 MB.")
        assert wait_for_close(connection)


def test_unread_downloads_do_not_exhaust_the_thread_pool(server):
    with ExitStack() as stack:
        for _ in range(settings.THREADS + 1):
            client = server.gm.copy_client()
            client.headers["Accept-Encoding"] = "identity"
            stack.callback(client.connection.close)
            client.connection.request(
                "GET", f"{server.bridge}settings/export/", None, client.session_headers
            )
            response = stack.enter_context(client.connection.getresponse())
            assert response.length == 2**24
        assert HttpClient(server).get("/healthz").status == 200
