"""Limits a campaign's size, so that its export file can always be imported."""

from collections.abc import Iterable

import msgspec
from django.db import models

from campaigns.models import Campaign, Event
from rules.errors import ActionRejectedError

MAX_FILE_BYTES = 1024 * 2**20
MAX_PLAYABLE_BYTES = 900 * 2**20
# The limit for maintenance, such as archiving a full campaign or removing members. The margin
# up to MAX_FILE_BYTES is for rows that no event records, such as a new crew's.
MAX_STORED_BYTES = 950 * 2**20

_encode = msgspec.json.Encoder(enc_hook=str).encode


def measure_line(values: object) -> int:
    """Return the size in bytes of `values` as one line of a campaign file."""
    return len(_encode(values)) + len(",\n")


def estimate_export_size(new_rows: Iterable[models.Model]) -> int:
    """Return an upper bound, in bytes, on the export size of `new_rows`."""
    size = 0
    for row in new_rows:
        names = (field.attname for field in row._meta.concrete_fields)
        size += measure_line({name: getattr(row, name) for name in names if name != "words"})
        if isinstance(row, Event):
            # An updated row grows by less than the size of its change record.
            size += measure_line(row.changes)
    return size


def require_capacity(campaign: Campaign, *, is_maintenance: bool) -> None:
    if campaign.stored_bytes >= (MAX_STORED_BYTES if is_maintenance else MAX_PLAYABLE_BYTES):
        raise ActionRejectedError(
            f"This campaign is full: its history has reached {MAX_PLAYABLE_BYTES >> 20} MB. "
            "A GM can download and archive it under Settings, and carry on in a new campaign.",
            code="campaign_full",
        )
