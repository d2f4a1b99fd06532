"""Retiring and reactivating crews, and moving members between them."""

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Character, Crew, Membership
from rules.errors import ActionRejectedError

LAST_CREW_MESSAGE = "This is the last crew in play. Add another first, or archive the campaign."


def _get_active_crew(action: Action, crew_id: int) -> Crew:
    crew = action.campaign.crews.filter(pk=crew_id).first()
    if crew is None or crew.retired:
        raise ActionRejectedError(
            f"{crew or 'That crew'} is not in play. Choose another crew.", code="crew_not_in_play"
        )
    return crew


def transfer_member(action: Action, member: Membership, new_crew: Crew) -> None:
    """Move `member` to `new_crew`. They keep their characters, and so access to the old crew."""
    old_crew, member.crew = member.crew, new_crew
    member.save(update_fields=["crew"])
    kept_characters = Character.objects.filter(crew=old_crew, player=member, aboard=True).order_by(
        "pk"
    )
    suffix = f", and still plays {', '.join(map(str, kept_characters))}" if kept_characters else ""
    action.log_announcement(f"{member} moves from {old_crew} to {new_crew}{suffix}.")


def move_member(access: CrewAccess, *, member_id: int, to: int) -> None:
    with begin_action(access) as action:
        action.require_gm("move somebody to another crew")
        member, crew = action.get_member(member_id), _get_active_crew(action, to)
        if member.crew != crew:
            transfer_member(action, member, crew)


def _set_retired(action: Action, retired: bool) -> None:
    action.crew.retired = retired
    action.crew.save(update_fields=["retired"])


def retire_crew(access: CrewAccess, *, to: int) -> None:
    """Retire the crew, and move its members to the active crew whose id is `to`."""
    with begin_action(access) as action:
        action.require_gm("retire a crew")
        action.state.require_no_procedure()
        if action.campaign.active_crews.count() == 1:
            raise ActionRejectedError(LAST_CREW_MESSAGE, code="last_crew")
        _set_retired(action, True)
        crew = _get_active_crew(action, to)
        action.crew.invites.all().delete()
        suffix = f" Its members move to {crew}." if action.crew.members.update(crew=crew) else ""
        action.log_announcement(f"{action.crew} is retired.{suffix}")


def reactivate_crew(access: CrewAccess) -> None:
    with begin_action(access, allow_retired=True) as action:
        action.require_gm("bring a crew back")
        if action.crew.retired:
            _set_retired(action, False)
            action.log_announcement(f"{action.crew} is back in play.")
