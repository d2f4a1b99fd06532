"""Streams a campaign as JSON, one row per line."""

from typing import IO, Any

import msgspec

from campaigns.campaign_file import schema
from campaigns.journal.transactions import open_read_transaction
from campaigns.models import Campaign
from campaigns.upgrades import VERSION


def _get_rows(model: schema.Model, campaign_id: int) -> Any:
    has_campaign_field = any(field.name == "campaign" for field in model._meta.fields)
    campaign_filter = {"campaign" if has_campaign_field else "crew__campaign": campaign_id}
    return model._base_manager.filter(**campaign_filter).order_by("pk")


def write_campaign(campaign_id: int, output: IO[bytes]) -> None:
    """Write the campaign to `output`. Renumber ids from 1, so that no database id leaks."""
    encode = msgspec.json.Encoder(order="sorted").encode
    file_ids: dict[schema.Model, dict[int, int]] = {Campaign: {campaign_id: 1}}
    with open_read_transaction():
        for model in schema.SECTIONS.values():
            if model not in schema.MODELS_WITHOUT_ID:
                ids = _get_rows(model, campaign_id).values_list("pk", flat=True)
                file_ids[model] = {pk: file_id for file_id, pk in enumerate(ids, 1)}
        campaign = Campaign.objects.values(*schema.COLUMNS[Campaign]).get(pk=campaign_id)
        output.write(b'{"format": "%s", "version": %d,\n' % (schema.FORMAT.encode(), VERSION))
        output.write(b'"campaign": ' + encode(campaign))
        for section, model in schema.SECTIONS.items():
            output.write(b',\n"%s": [' % section.encode())
            rows = _get_rows(model, campaign_id).values(*schema.COLUMNS[model])
            for index, values in enumerate(rows.iterator(500)):
                if "id" in values:
                    values["id"] = index + 1
                values = schema.remap_ids(model, values, lambda target, pk: file_ids[target][pk])
                output.write((b",\n" if index else b"\n") + encode(values))
            output.write(b"]")
        output.write(b"}\n")
