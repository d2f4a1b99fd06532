"""Campaign summaries for the host, with only enough data to distinguish equal names."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Min, QuerySet

from campaigns.models import Campaign, Membership, Ship


@dataclass
class CampaignSummary:
    campaign: Campaign
    # When the earliest current member joined.
    first_joined_at: datetime | None
    gms: list[str] = field(default_factory=list)
    ships: list[str] = field(default_factory=list)


def list_campaign_summaries(campaigns: QuerySet[Campaign]) -> list[CampaignSummary]:
    annotated = campaigns.annotate(since=Min("members__joined")).order_by("archived", "name", "pk")
    summaries = {campaign.pk: CampaignSummary(campaign, campaign.since) for campaign in annotated}
    gms = Membership.objects.filter(campaign__in=list(summaries), is_gm=True).order_by("pk")
    for campaign_id, name in gms.values_list("campaign", "user__name"):
        summaries[campaign_id].gms.append(name)
    ships = Ship.objects.filter(crew__campaign__in=list(summaries), crew__retired=False, lost=False)
    for campaign_id, name in ships.order_by("crew").values_list("crew__campaign", "name"):
        summaries[campaign_id].ships.append(name)
    return list(summaries.values())
