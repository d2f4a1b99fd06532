from contextlib import ExitStack

from tests.firefly.server.sockets import (
    PARTIAL_REQUEST,
    USE_UVICORN,
    open_socket,
    read_response,
    wait_for_close,
)
from tests.servers import Server, build_patched_launcher


def test_uses_the_selector_loop_and_enforces_max_connections(tmp_path):
    limit_connections = """
# Makes the default event loop unusable.
import asyncio
patch("uvicorn.loops.asyncio.asyncio_loop_factory", lambda **_: asyncio.AbstractEventLoop).start()
patch.multiple(uvicorn_server, MAX_CONNECTIONS=3, HEADER_TIMEOUT_SECONDS=3600).start()
"""
    server = Server(
        tmp_path / "data", launcher=build_patched_launcher(USE_UVICORN, limit_connections)
    )
    with server, ExitStack() as stack:
        first, *_, last = (stack.enter_context(open_socket(server)) for _ in range(4))
        assert wait_for_close(last)
        first.sendall(PARTIAL_REQUEST + b"\r\n")
        assert read_response(first) == (200, b"ok\n")
