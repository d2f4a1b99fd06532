import logging
import sys

from firefly.server.logs import RedactingFormatter


def test_formatter_redacts_link_tokens():
    try:
        raise ValueError("at /link/join/SECRET/")
    except ValueError:
        record = logging.LogRecord(
            "", 40, "", 0, "Error: %s", ("/link/host/SECRET/",), sys.exc_info()
        )
    assert "SECRET" not in RedactingFormatter().format(record)
