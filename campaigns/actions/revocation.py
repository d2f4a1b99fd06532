"""Revokes the credentials that a member or their device may hold in a campaign."""

from django.db.models import Q
from django.utils import timezone

from campaigns.models import Invite, Membership, Outgoing, Wall, Webhook


def revoke_shared_links(campaign_id: int) -> bool:
    """Delete all invites and wall links, since every GM can read them all.

    Return whether any unexpired link was revoked.
    """
    invites = Invite.objects.filter(crew__campaign=campaign_id, expires__gt=timezone.now())
    walls = Wall.objects.filter(crew__campaign=campaign_id)
    return bool(invites.delete()[0] + walls.delete()[0])


def stop_webhooks(gm: Membership, cause: str) -> list[str]:
    """Disable the webhooks that `gm` owns or may own. Return a notice for each, for GMs only."""
    webhooks = Webhook.objects.filter(
        Q(owner=gm.user_id) | Q(owner=None), crew__campaign=gm.campaign_id
    )
    notices = []
    for webhook in webhooks.exclude(address="").select_related("crew"):
        verb = "connected" if webhook.owner_id else "may have connected"
        error_message = f"{gm.user}, who {verb} the webhook, {cause}."
        # A new `not_before` invalidates the lease of a sender with a request in flight.
        webhooks.filter(pk=webhook.pk).update(
            address="", trouble=error_message, not_before=timezone.now()
        )
        Outgoing.objects.filter(webhook=webhook).delete()
        notices.append(f"Sending to Discord has stopped for {webhook.crew}. {error_message}")
    return notices
