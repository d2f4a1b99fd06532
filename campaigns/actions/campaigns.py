"""Creating, configuring, archiving and deleting campaigns, and adding crews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from campaigns.journal import transit
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.journal.changes import describe_change
from campaigns.journal.invariants import MAX_CHARACTER_COUNT
from campaigns.journal.transactions import open_write_transaction
from campaigns.models import (
    Campaign,
    Character,
    Crew,
    EventDetail,
    Membership,
    Ship,
    Topic,
    User,
    World,
)
from campaigns.models.base import MAX_NAME_LENGTH
from rules import worlds
from rules.errors import ActionRejectedError

MAX_CREW_COUNT = 50


@dataclass(frozen=True)
class NewCrew:
    ship: str
    captain: str
    name: str = ""
    hands: Sequence[str] = ()


def _create_worlds(campaign: Campaign, start_world_name: str) -> World:
    """Create the starting worlds, and return the one named `start_world_name`."""
    created_worlds = World.objects.bulk_create(
        World(
            campaign=campaign, name=name, region=region, alliance=region == worlds.ALLIANCE_REGION
        )
        for name, region in worlds.STARTING_WORLDS.items()
    )
    start_world: World = next(world for world in created_worlds if world.name == start_world_name)
    return start_world


def _create_crew(campaign: Campaign, new_crew: NewCrew, world: World) -> Crew:
    if (crew_count := campaign.crews.count()) >= MAX_CREW_COUNT:
        raise ActionRejectedError(
            f"This campaign has {crew_count} crews, and the limit is {MAX_CREW_COUNT}.",
            code="crew_limit",
        )
    if len(new_crew.hands) >= MAX_CHARACTER_COUNT:
        raise ActionRejectedError(
            f"The crew list would have {len(new_crew.hands) + 1} characters with the captain, "
            f"but the limit is {MAX_CHARACTER_COUNT}.",
            code="character_limit",
        )
    name = new_crew.name or f"{new_crew.captain}'s crew"[:MAX_NAME_LENGTH]
    crew = Crew.objects.create(campaign=campaign, name=name, world=world)
    Ship.objects.create(crew=crew, name=new_crew.ship)
    Character.objects.create(crew=crew, name=new_crew.captain, role="captain", persuasion="d6")
    Character.objects.bulk_create(Character(crew=crew, name=name) for name in new_crew.hands)
    return crew


def _log_new_crew(access: CrewAccess, cash: int = 0) -> None:
    with begin_action(access) as action:
        if cash:
            action.book_cash("opening", cash, "Starting cash")
        text = f"{action.state.ship} is ready to fly, under {action.state.characters[0]}."
        action.log_event(Topic.CREW, text, undoable=False)


def require_creator(user: User) -> None:
    if not user.can_create_campaigns:
        raise ActionRejectedError(
            "Ask the host to let you create campaigns.", code="creator_required"
        )


def create_campaign(
    user: User,
    *,
    name: str,
    crew: NewCrew,
    world: str = worlds.HOME_PORT,
    cash: int = 0,
    **settings: Any,
) -> CrewAccess:
    require_creator(user)
    with open_write_transaction():
        campaign = Campaign.objects.create(name=name, **settings)
        first_crew = _create_crew(campaign, crew, _create_worlds(campaign, world))
        member = Membership.objects.create(
            campaign=campaign, user=user, crew=first_crew, is_gm=True
        )
        _log_new_crew(CrewAccess(member, first_crew.pk), cash)
        return CrewAccess(member, first_crew.pk)


def add_crew(access: CrewAccess, *, crew: NewCrew) -> Crew:
    with open_write_transaction():
        with begin_action(access) as action:
            action.require_gm("add a crew")
            added_crew = _create_crew(action.campaign, crew, action.crew.world)
            action.log_announcement(f"{added_crew} joins the campaign.")
        _log_new_crew(replace(access, crew_id=added_crew.pk))
        return added_crew


def change_settings(access: CrewAccess, *, values: Mapping[str, Any]) -> None:
    with begin_action(access) as action:
        action.require_gm("change the campaign's settings")
        if lines := describe_change(action.campaign, action.update_row(action.campaign, **values)):
            detail = EventDetail(lines=tuple(lines.values()))
            action.log_event(
                Topic.TABLE, "The campaign's settings change.", detail, campaign_wide=True
            )


def set_archived(access: CrewAccess, *, archived: bool) -> None:
    with begin_action(access, allow_archived=True) as action:
        action.require_gm("archive a campaign")
        if archived != action.campaign.archived:
            Campaign.objects.filter(pk=action.campaign.pk).update(archived=archived)
            action.log_announcement(
                "The campaign is archived." if archived else "The campaign is reopened."
            )


def set_archived_as_host(host: User, *, campaign: Campaign, archived: bool) -> None:
    if not host.is_host:
        raise ActionRejectedError(
            "Only the host archives somebody else's campaign.", code="host_required"
        )
    crew = campaign.crews.earliest("pk")
    # Unsaved: grants the host GM permission for this action only.
    host_membership = Membership(campaign=campaign, user=host, crew=crew, is_gm=True)
    set_archived(CrewAccess(host_membership, crew.pk), archived=archived)


def matches_campaign_name(campaign: Campaign, name: str) -> bool:
    """Return whether `name` equals the campaign's name, ignoring differences in whitespace."""
    return name.split() == campaign.name.split()


def delete_campaign(host: User, *, campaign_id: int, name: str) -> None:
    """Hide an archived campaign for deletion. `transit` deletes its rows afterwards."""
    with open_write_transaction():
        for campaign in Campaign.objects.select_for_update().filter(pk=campaign_id):
            if not host.is_host or not campaign.archived:
                raise ActionRejectedError(
                    "Only the host deletes a campaign, once it is archived.",
                    code="campaign_not_deletable",
                )
            if not matches_campaign_name(campaign, name):
                raise ActionRejectedError(
                    f"Nothing was deleted. Type the name exactly: {campaign.name}",
                    code="confirmation_mismatch",
                )
            transit.hide_campaign(campaign)
