from campaigns.models import Total
from campaigns.models.ledger import ENTRY_KINDS


def get_campaign_totals(crew_id: int) -> dict[str, int]:
    """By kind, over all of a crew's months. What was undone comes to nothing."""
    totals = Total.objects.filter(crew=crew_id).exclude(amount=0).order_by("-amount", "kind")
    return {ENTRY_KINDS[total.kind]: total.amount for total in totals}
