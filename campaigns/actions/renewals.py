from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.models import Campaign, Topic


def dismiss_renewal_notice(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.require_gm("dismiss this notice")
        if action.campaign.renewal_cause:
            Campaign.objects.filter(pk=action.campaign.pk).update(renewal_cause="")
            text = "The reminder to renew links is dismissed."
            action.log_event(Topic.TABLE, text, secret=True, campaign_wide=True)
