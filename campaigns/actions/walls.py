"""Creates and revokes the link to a crew's wall, its public read-only display."""

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.models import Wall


def open_wall(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.require_gm("open the wall")
        wall, created = Wall.objects.get_or_create(crew=action.crew)
        if created:
            action.log_announcement(f"{wall} is open to anyone with its link.")


def close_wall(access: CrewAccess) -> None:
    with begin_action(access, allow_archived=True) as action:
        action.require_gm("close the wall")
        for wall in Wall.objects.filter(crew=action.crew).select_related("crew"):
            wall.delete()
            action.log_announcement(f"{wall} is closed.")
