"""Raw socket helpers for the gunicorn and uvicorn tests."""

import http.client
import socket
from contextlib import suppress

PARTIAL_REQUEST = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
USE_UVICORN = """
from unittest.mock import patch
from firefly.server import uvicorn_server
patch("firefly.server.gunicorn_server.run_server", uvicorn_server.run_server).start()
"""


def open_socket(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=60)


def read_response(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


def wait_for_close(connection):
    """Block until the next read completes, and return whether the peer closed `connection`."""
    with suppress(ConnectionError):
        return connection.recv(1) == b""
    return True
