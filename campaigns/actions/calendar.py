"""The calendar of a campaign that has no Business die."""

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.models import Topic
from campaigns.procedures.month_end import advance_month
from rules.errors import ActionRejectedError


def close_month(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.require_gm("call a month end")
        action.state.require_no_procedure()
        if action.campaign.uses_business:
            raise ActionRejectedError(
                "This campaign ends its months with the Business die. See the bridge.",
                code="month_end_roll_required",
            )
        action.log_event(Topic.MONTH, f"Month {action.crew.month} ends.")
        advance_month(action)
