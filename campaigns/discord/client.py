"""HTTP client for Discord webhooks. Results and errors never contain the secret URL."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import certifi
import msgspec
import urllib3
from django.conf import settings

from campaigns.discord.address import WebhookAddress

TIMEOUT = urllib3.Timeout(connect=4, read=15)
MAX_RESPONSE_BYTES = 64 * 1024
MAX_WAIT_SECONDS = 24 * 60 * 60
SUPPRESS_EMBEDS = 1 << 2
# Discord requires this form. The project has no website, so the URL uses a reserved domain.
HEADERS = {"User-Agent": "DiscordBot (https://firefly-ledger.invalid, 0.1.0)"}
CLOUDFLARE_BLOCK_CODE = 40333
# AutoMod and the harmful links filter, which reject the content and not the webhook.
CONTENT_FILTER_CODES = (200000, 200001, 240000)
MAX_REASON_LENGTH = 120
# Discord error codes for a channel or thread that accepts no messages.
PERMANENT_ERRORS = {
    10003: "Discord cannot find the channel or thread.",
    50083: "The thread is archived.",
    160005: "The thread is locked.",
    220001: "A forum channel needs ?thread_id= and a post's id after the URL.",
}


class DeliveryStatus(Enum):
    SENT = auto()
    # Rate limited (HTTP 429).
    LIMITED = auto()
    # A transient failure, to retry with backoff.
    FAILED = auto()
    # This message is permanently rejected, but the webhook still works.
    REJECTED = auto()
    # The webhook or its channel is permanently unusable.
    GONE = auto()


@dataclass(frozen=True)
class DeliveryResult:
    status: DeliveryStatus
    error_message: str = ""
    # The delay that Discord requires before the next request.
    wait_seconds: float = 0


def _parse_seconds(value: Any) -> float:
    """Return `value` as a positive, finite float, or 0 if it is not one."""
    try:
        seconds = float(value)
    except TypeError, ValueError, OverflowError:
        return 0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0


def _parse_body(response: urllib3.BaseHTTPResponse) -> dict[str, Any]:
    try:
        return msgspec.json.decode(response.read(MAX_RESPONSE_BYTES), type=dict[str, Any])
    except msgspec.DecodeError, UnicodeError, urllib3.exceptions.HTTPError:
        return {}


def _format_reason(body: dict[str, Any], status: int, address: WebhookAddress) -> str:
    """Return `body["message"]` as one printable line, with the webhook token removed."""
    message = str(body.get("message") or "").replace(address.path.partition("/")[2], "")
    message = "".join(filter(str.isprintable, " ".join(message.split())))[:MAX_REASON_LENGTH]
    return message.rstrip(".") or f"HTTP status {status}"


def _classify_response(
    response: urllib3.BaseHTTPResponse, address: WebhookAddress
) -> DeliveryResult:
    status, headers = response.status, response.headers
    is_rate_limit_exhausted = headers.get("X-RateLimit-Remaining") == "0"
    wait_seconds = (
        min(_parse_seconds(headers.get("X-RateLimit-Reset-After")), MAX_WAIT_SECONDS)
        if is_rate_limit_exhausted
        else 0
    )
    if 200 <= status < 300:
        return DeliveryResult(DeliveryStatus.SENT, wait_seconds=wait_seconds)
    body = _parse_body(response)
    retry_after = _parse_seconds(body.get("retry_after")) or _parse_seconds(
        headers.get("Retry-After")
    )
    wait_seconds = min(max(wait_seconds, retry_after), MAX_WAIT_SECONDS)
    code = body.get("code")
    if status == 429:
        return DeliveryResult(
            DeliveryStatus.LIMITED, "Discord has asked for a pause.", wait_seconds
        )
    if isinstance(code, int) and code in PERMANENT_ERRORS:
        return DeliveryResult(DeliveryStatus.GONE, PERMANENT_ERRORS[code])
    if code == CLOUDFLARE_BLOCK_CODE:
        return DeliveryResult(
            DeliveryStatus.FAILED,
            "Cloudflare blocked the request to Discord (code 40333).",
            wait_seconds,
        )
    if status in (400, 413) or code in CONTENT_FILTER_CODES:
        reason = _format_reason(body, status, address)
        return DeliveryResult(
            DeliveryStatus.REJECTED, f"Discord refused a message: {reason}.", wait_seconds
        )
    # A 403 without an error code comes from Discord's proxy, and is transient.
    if status in (401, 404) or (status == 403 and code):
        return DeliveryResult(
            DeliveryStatus.GONE, "The webhook has been deleted, or no longer lets this app in."
        )
    return DeliveryResult(
        DeliveryStatus.FAILED, f"Discord answered with error {status}.", wait_seconds
    )


def post_message(address: WebhookAddress, content: str) -> DeliveryResult:
    # Without `wait=true`, Discord does not report a failure to store the message.
    query = f"wait=true&thread_id={address.thread}" if address.thread else "wait=true"
    url = f"{settings.DISCORD_URL}/api/v10/webhooks/{address.path}?{query}"
    message = {"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}
    try:
        # Use a new connection: a failure on a stale pooled one leaves delivery uncertain.
        with (
            urllib3.PoolManager(ca_certs=certifi.where(), timeout=TIMEOUT, retries=False) as pool,
            pool.request(
                "POST", url, json=message, headers=HEADERS, redirect=False, preload_content=False
            ) as response,
        ):
            return _classify_response(response, address)
    except urllib3.exceptions.ReadTimeoutError:
        return DeliveryResult(DeliveryStatus.FAILED, "Discord did not answer in time.")
    except urllib3.exceptions.HTTPError, OSError:
        return DeliveryResult(DeliveryStatus.FAILED, "Discord could not be reached.")
