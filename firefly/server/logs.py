import logging
import re


class RedactingFormatter(logging.Formatter):
    """Redact link tokens and webhook URLs from log records."""

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {super().format(record)}"
        line = re.sub(r"/webhooks/\S+", "/webhooks/[hidden]", line)
        return re.sub(r"/link/\S+", "/link/[hidden]", line)
