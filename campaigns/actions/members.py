"""Campaign membership: invites, joining, removal and the GM role."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.actions import accounts, characters, crews, revocation
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.transactions import open_write_transaction
from campaigns.models import Invite, Membership, Topic, User
from rules.errors import ActionRejectedError

INVITE_LIFETIME = timedelta(days=7)
MAX_MEMBER_COUNT = 200
ALREADY_GM_MESSAGE = "You are a GM of this campaign already. The link still works: send it on."


def get_open_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(expires__gt=timezone.now()).select_related("crew__campaign")


def create_invite(access: CrewAccess, *, as_gm: bool = False) -> Invite:
    with begin_action(access) as action:
        action.require_gm("invite people")
        # Extend an open invite instead of replacing it, since it may have been shared.
        invite = get_open_invites().filter(crew=action.crew, as_gm=as_gm).first()
        invite = invite or Invite(crew=action.crew, as_gm=as_gm)
        invite.expires = timezone.now() + INVITE_LIFETIME
        invite.save()
        action.log_announcement(f"{invite} is open for a week.")
        return invite


def revoke_invite(access: CrewAccess, *, invite_id: int) -> None:
    with begin_action(access, allow_archived=True) as action:
        action.require_gm("revoke an invite")
        for invite in get_open_invites().filter(crew__campaign=action.campaign, pk=invite_id):
            invite.delete()
            action.log_announcement(f"{invite} is revoked.")


def join_campaign(
    token: str,
    user: User,
    *,
    character_id: int | None = None,
    new_character: str = "",
    change_crew: bool = False,
) -> CrewAccess:
    """Accept the invite `token` as `user`, which may be a new, unsaved account."""
    with open_write_transaction():
        invites = get_open_invites().filter(token=token)
        # The UPDATE locks the invite against a second use or a revocation.
        if not invites.update(token=token):
            raise ActionRejectedError(accounts.EXPIRED_LINK_MESSAGE, code="link_expired")
        crew, as_gm = invites.get().crew, invites.get().as_gm
        if as_gm:
            invites.delete()
        if user.pk is None:
            accounts.save_account(user)
        member, created = Membership.objects.select_related("user", "crew").get_or_create(
            campaign=crew.campaign, user=user, defaults={"crew": crew}
        )
        if created and crew.campaign.members.count() > MAX_MEMBER_COUNT:
            raise ActionRejectedError(
                f"This campaign has {crew.campaign.members.count() - 1} members, "
                f"and the limit is {MAX_MEMBER_COUNT}.",
                code="member_limit",
            )
        if member.is_gm:
            raise ActionRejectedError(ALREADY_GM_MESSAGE, code="already_gm")
        needs_transfer = not as_gm and member.crew != crew
        if needs_transfer and not change_crew:
            raise ActionRejectedError(
                f"You fly with {member.crew}. Open the invite again to change crew.",
                code="crew_change_unconfirmed",
            )
        member.is_gm = as_gm
        member.save()
        if needs_transfer:
            with begin_action(CrewAccess(member, member.crew_id)) as action:
                crews.transfer_member(action, member, crew)
        access = CrewAccess(member, crew.pk)
        with begin_action(access) as action:
            if created or as_gm:
                action.log_announcement(f"{user} joins {'as a GM' if as_gm else crew}.")
            if character_id:
                characters.assign_to_actor(action, character_id)
            elif new_character:
                characters.create_character(action, {"name": new_character}, played_by_actor=True)
        return access


def _get_managed_member(action: Action, member_id: int) -> Membership:
    action.require_gm("manage members")
    return action.get_member(member_id)


def _require_remaining_gm(action: Action) -> None:
    if not action.campaign.members.filter(is_gm=True).exists():
        raise ActionRejectedError(
            "A campaign needs a GM. Make somebody else one first.", code="last_gm"
        )


def _revoke_credentials(action: Action, member: Membership, cause: str, *, was_gm: bool) -> None:
    revocation.revoke_shared_links(member.campaign_id)
    for notice in revocation.stop_webhooks(member, cause) if was_gm else ():
        action.log_event(Topic.TABLE, notice, secret=True, campaign_wide=True)


def remove_member(access: CrewAccess, *, member_id: int) -> None:
    with begin_action(access, allow_archived=True) as action:
        member = _get_managed_member(action, member_id)
        member.delete()
        _require_remaining_gm(action)
        _revoke_credentials(action, member, "was removed", was_gm=member.is_gm)
        action.log_announcement(f"{member.user} is removed from the campaign.")


def set_gm(access: CrewAccess, *, member_id: int, is_gm: bool) -> None:
    with begin_action(access) as action:
        member = _get_managed_member(action, member_id)
        if member.is_gm == is_gm:
            return
        member.is_gm = is_gm
        member.save()
        _require_remaining_gm(action)
        if not is_gm:
            _revoke_credentials(action, member, "is no longer a GM", was_gm=True)
        action.log_announcement(f"{member.user} is now a {'GM' if is_gm else 'player'}.")
