"""A crew's Discord channel. None of this is journaled, exported or in the admin site."""

from django.db import models
from django.utils import timezone

from campaigns.models.accounts import User
from campaigns.models.crew import Crew


class Webhook(models.Model):
    """A crew's channel. A new address gets a new row, so that in-flight sends update nothing."""

    crew = models.OneToOneField(Crew, models.CASCADE, related_name="+")
    # The GM who pasted the URL. Null in rows from version 2, which any GM may have made.
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The credential, as `id/token`. Cleared when the webhook is deleted at Discord or revoked.
    address = models.CharField(max_length=200, blank=True)
    # The id of the Discord thread to post in, if any.
    thread = models.CharField(max_length=20, blank=True)
    # Whether to send only financial events.
    books_only = models.BooleanField(default=False)
    # Events up to this revision have been sent, queued or skipped.
    read_revision = models.PositiveIntegerField()
    # By pending roll, the Unix time at which its reminder is due, or null once it is queued.
    waits = models.JSONField(default=dict)
    # The earliest time in `waits`.
    remind_at = models.DateTimeField(null=True, default=timezone.now)
    # No sender may start before this time. It serves as both a lease and a retry backoff.
    not_before = models.DateTimeField(default=timezone.now)
    # The count of consecutive failed deliveries.
    failures = models.PositiveIntegerField(default=0)
    # Bisection state: Discord rejects something in this many lines at the head of the queue.
    rejected_line_count = models.PositiveIntegerField(default=0)
    # The latest error message, for display to the GM.
    trouble = models.CharField(max_length=200, blank=True)
    delivered_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"The webhook of crew {self.crew_id}"


class Outgoing(models.Model):
    """Queued Discord markup that fits in one message."""

    class MessageKind(models.IntegerChoices):
        PLAY = 0
        PREPARED = 1
        TEST = 2

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="queue")
    # The campaign revision by which it is ordered.
    revision = models.PositiveIntegerField()
    kind = models.PositiveSmallIntegerField(choices=MessageKind, default=MessageKind.PLAY)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text
