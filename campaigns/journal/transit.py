"""Imports and deletes campaigns in short transactions, so that other campaigns are not blocked.

The campaign is hidden throughout, so it appears or disappears atomically. Each transaction first
updates the campaign's `Transit`, which is the lock between an import and concurrent deletions.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import IntegrityError
from django.db.models import F, QuerySet
from django.utils import timezone

from campaigns.journal import compaction, notifications
from campaigns.journal.transactions import open_write_transaction, yield_write_lock
from campaigns.models import (
    Campaign,
    Invite,
    Membership,
    Submission,
    Transit,
    TransitStage,
    User,
    Wall,
    Webhook,
)
from rules.errors import ActionRejectedError

BATCH_SIZE = 500
BATCH_BYTES = 2**20
# A transit whose `moved_at` is older than this is considered abandoned.
IDLE_TIMEOUT = timedelta(minutes=1)
REPORT_INTERVAL_SECONDS = 0.5
INTERRUPTED_MESSAGE = "The import was interrupted, and nothing was kept. Send the file again."


def get_active_transits() -> QuerySet[Transit]:
    transits = Transit.objects.filter(moved_at__gte=timezone.now() - IDLE_TIMEOUT)
    return transits.select_related("campaign")


class CampaignImport:
    """A new, hidden campaign. The caller must always finish with `delete_hidden_campaign`."""

    def __init__(self, user: User, idempotency_key: str = "") -> None:
        # Under `runserver`, no background task does this cleanup.
        delete_abandoned_campaigns()
        try:
            with open_write_transaction():
                self.campaign = Campaign.objects.create(hidden=True)
                Transit.objects.create(
                    campaign=self.campaign,
                    importer=user,
                    key=idempotency_key,
                    stage=TransitStage.CHECKING,
                )
        except IntegrityError as error:
            raise ActionRejectedError(
                "You are importing another file. Wait until that ends.", code="import_in_progress"
            ) from error
        self.user = user
        self._last_report_time = time.monotonic()

    def _renew_lease(self, **progress: Any) -> None:
        transit = Transit.objects.filter(pk=self.campaign.pk, importer=self.user)
        if not transit.update(moved_at=timezone.now(), **progress):
            raise ActionRejectedError(INTERRUPTED_MESSAGE, code="import_interrupted")

    @contextmanager
    def open_batch(self, **progress: Any) -> Iterator[None]:
        """Open a write transaction that renews the lease and sets `progress` on the `Transit`."""
        with open_write_transaction():
            self._renew_lease(**progress)
            self.campaign.save()
            yield
        yield_write_lock()

    def report_progress(self, **progress: Any) -> None:
        """Renew the lease during read-only work. Throttled, so it can be called for each row."""
        if time.monotonic() - self._last_report_time >= REPORT_INTERVAL_SECONDS:
            with open_write_transaction():
                self._renew_lease(**progress)
            self._last_report_time = time.monotonic()

    def publish_campaign(self) -> Membership:
        """Unhide the campaign, and return the importer's new GM membership."""
        with open_write_transaction():
            self._renew_lease()
            Transit.objects.filter(pk=self.campaign.pk).delete()
            self.campaign.hidden = False
            self.campaign.save()
            crew = self.campaign.active_crews[0]
            return Membership.objects.create(
                campaign=self.campaign, user=self.user, crew=crew, is_gm=True
            )


def hide_campaign(campaign: Campaign) -> None:
    """Revoke all access to `campaign`, ahead of `delete_hidden_campaign`. Requires its lock."""
    Campaign.objects.filter(pk=campaign.pk).update(hidden=True)
    for access_model in (Membership, Invite, Wall, Webhook):
        access_model.objects.filter(crew__campaign=campaign).delete()
    Submission.redact_unscoped_responses()
    Transit.objects.create(campaign=campaign, stage=TransitStage.REMOVING)
    notifications.publish_change(campaign.pk)


def _list_querysets(campaign_id: int) -> list[QuerySet[Any]]:
    """Return a queryset for each of the campaign's tables, ordered so that no delete cascades."""
    dependencies: dict[Any, set[Any]] = {
        model: {field.related_model for field in model._meta.fields if field.is_relation}
        for model in apps.get_app_config("campaigns").get_models()
        if not model._meta.proxy and model is not Transit
    }
    return [
        model._base_manager.filter(
            **{"campaign" if Campaign in dependencies[model] else "crew__campaign": campaign_id}
        )
        for model in reversed([*TopologicalSorter(dependencies).static_order()])
        if hasattr(model, "campaign_id") or hasattr(model, "crew_id")
    ]


def _delete_rows(transit: QuerySet[Transit], campaign_id: int) -> None:
    """Delete the campaign in batches, if it is hidden and `transit` still matches a row."""
    hidden_transit = transit.filter(campaign__hidden=True)
    stored_bytes = hidden_transit.values_list("campaign__stored_bytes", flat=True).first()
    if stored_bytes is None:
        return
    querysets = _list_querysets(campaign_id)
    row_count = sum(rows.count() for rows in querysets)
    # Scale the batch to about BATCH_BYTES, using the average row size.
    batch_size = min(BATCH_SIZE, 1 + BATCH_BYTES * row_count // (1 + stored_bytes))
    initial_progress = {"stage": TransitStage.REMOVING, "done": 0, "total": row_count}
    with open_write_transaction():
        if not transit.update(importer=None, moved_at=timezone.now(), **initial_progress):
            return
    claimed_transit = Transit.objects.filter(pk=campaign_id)
    for rows in querysets:
        while ids := list(rows.values_list("pk", flat=True)[:batch_size]):
            with open_write_transaction():
                claimed_transit.update(moved_at=timezone.now(), done=F("done") + len(ids))
                rows.model._base_manager.filter(pk__in=ids).delete()
            yield_write_lock()
    with open_write_transaction():
        if claimed_transit.update(moved_at=timezone.now()):
            Campaign._base_manager.filter(pk=campaign_id).delete()
            if row_count:
                compaction.schedule_vacuum()
    compaction.compact_database()


def delete_hidden_campaign(campaign_id: int) -> None:
    """Delete the campaign if it is hidden. Otherwise do nothing."""
    _delete_rows(Transit.objects.filter(pk=campaign_id), campaign_id)


def delete_abandoned_campaigns(idle_since: datetime | None = None) -> None:
    """Delete the hidden campaigns left by a killed process, an error or a restored backup."""
    stale_transits = Transit.objects.filter(
        moved_at__lt=idle_since or timezone.now() - IDLE_TIMEOUT
    )
    for campaign_id in list(stale_transits.values_list("pk", flat=True)):
        _delete_rows(stale_transits.filter(pk=campaign_id), campaign_id)
