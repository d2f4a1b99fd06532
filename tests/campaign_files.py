"""Imports and exports a campaign without an HTTP request."""

import io

from campaigns.campaign_file import exporter, importer
from campaigns.journal import transit
from campaigns.journal.access import CrewAccess
from tests.factories import UserFactory


def export_campaign(campaign_id):
    exporter.write_campaign(campaign_id, output := io.BytesIO())
    return output.getvalue()


def import_campaign(data, user=None):
    """Return the importer's access to the new campaign."""
    campaign_file = importer.parse_campaign_file(data)
    campaign_import = transit.CampaignImport(user or UserFactory(may_create=True))
    try:
        importer.populate_campaign(campaign_import, campaign_file)
        member = campaign_import.publish_campaign()
    finally:
        transit.delete_hidden_campaign(campaign_import.campaign.pk)
    return CrewAccess(member, member.crew_id)
