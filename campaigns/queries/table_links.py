from django.db.models import QuerySet

from campaigns.models import TableLink


def get_pinned_links(campaign_id: int) -> QuerySet[TableLink]:
    return TableLink.objects.filter(campaign=campaign_id).order_by("pk")
