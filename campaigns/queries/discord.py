"""The status of a crew's webhook. The address is never loaded, so no page can leak it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import ExpressionWrapper, Q
from django.db.models.fields import BooleanField

from campaigns.models import Webhook


@dataclass(frozen=True)
class WebhookStatus:
    stopped: bool
    books_only: bool
    error_message: str
    delivered_at: datetime | None


def get_webhook_status(crew_id: int) -> WebhookStatus | None:
    stopped = ExpressionWrapper(Q(address=""), BooleanField())
    webhooks = Webhook.objects.filter(crew=crew_id).annotate(stopped=stopped)
    values = webhooks.values_list("stopped", "books_only", "trouble", "delivered_at").first()
    return WebhookStatus(*values) if values else None
