from datetime import UTC, datetime

from django.utils.html import format_html
from django.utils.safestring import SafeString


def render_time(timestamp: datetime) -> SafeString:
    """Render a `<time>` element in UTC. The client converts it to the local time zone."""
    timestamp = timestamp.astimezone(UTC)
    iso_text = timestamp.isoformat(timespec="seconds")
    return format_html('<time datetime="{}">{} UTC</time>', iso_text, f"{timestamp:%Y-%m-%d %H:%M}")
