"""The campaign's worlds."""

from collections.abc import Mapping
from typing import Any

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.journal.changes import describe_change
from campaigns.models import EventDetail, Topic, World
from rules.errors import ActionRejectedError


def save_world(
    access: CrewAccess, *, values: Mapping[str, Any], world_id: int | None = None
) -> None:
    """Update the world `world_id`, or create a world if it is None."""
    with begin_action(access) as action:
        action.require_gm("edit the worlds")
        world = World(campaign=action.campaign)
        if world_id and not (world := action.campaign.worlds.filter(pk=world_id).first()):  # type: ignore[assignment]
            raise ActionRejectedError(
                "That world is not among this campaign's worlds.", code="world_not_found"
            )
        change = action.update_row(world, **values)
        if not world_id:
            action.log_event(Topic.TABLE, f"{world} is added to the worlds.", campaign_wide=True)
        elif lines := describe_change(world, change):
            detail = EventDetail(lines=tuple(lines.values()))
            action.log_event(Topic.TABLE, f"{world} is edited.", detail, campaign_wide=True)
