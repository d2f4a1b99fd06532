from django.db import models
from django.utils import timezone

from campaigns.models.accounts import User
from campaigns.models.campaign import Campaign


class TransitStage(models.TextChoices):
    CHECKING = "checking", "Checking the file"
    WRITING = "writing", "Writing rows"
    REMOVING = "removing", "Removing rows"


class Transit(models.Model):
    """The progress of a hidden campaign's import or deletion."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    # Unique, so each user runs one import at a time. Null once deletion starts, irreversibly.
    importer = models.OneToOneField(User, models.SET_NULL, null=True, related_name="+")
    # The idempotency key of the form that started the import.
    key = models.CharField(max_length=64, blank=True)
    stage = models.CharField(max_length=8, choices=TransitStage)
    # Progress within `stage`: `done` out of `total`.
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    # The last heartbeat. The transit counts as abandoned IDLE_TIMEOUT after it.
    moved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        counts = f": {self.done:,} of {self.total:,}" if self.total else ""
        return f"{self.get_stage_display()}{counts}"
