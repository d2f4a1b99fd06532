"""Parses a webhook URL. The host is validated and discarded, so input cannot redirect requests."""

import re
from dataclasses import dataclass, field

from rules.errors import ActionRejectedError

WEBHOOK_URL = re.compile(
    r"(?i:https://(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com)"
    r"/api(?:/v\d{1,2})?/webhooks/(?P<path>\d{1,20}/[\w-]{1,150})/?"
    r"(?:\?(?P<query>[\w=&]*))?",
    re.ASCII,
)
QUERY_OPTION = re.compile(r"wait=(?:true|false)|thread_id=(?P<thread>\d{1,20})")
INVALID_URL_MESSAGE = (
    "That is not a Discord webhook's URL. In the channel's settings, open Integrations, "
    "then Webhooks, and use Copy Webhook URL."
)


@dataclass(frozen=True)
class WebhookAddress:
    path: str = field(repr=False)
    thread: str = ""


def parse_webhook_url(url: str) -> WebhookAddress:
    url_match = WEBHOOK_URL.fullmatch(url)
    if not url_match:
        raise ActionRejectedError(INVALID_URL_MESSAGE, code="webhook_url_invalid")
    thread_id = ""
    for option in filter(None, (url_match["query"] or "").split("&")):
        option_match = QUERY_OPTION.fullmatch(option)
        if not option_match:
            raise ActionRejectedError(
                "The URL can end in ?thread_id= and a thread's id, but in nothing else.",
                code="webhook_query_invalid",
            )
        thread_id = option_match["thread"] or thread_id
    return WebhookAddress(url_match["path"], thread_id)
