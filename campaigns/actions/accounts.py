"""Accounts and one-time sign-in links. Every `password` parameter is already hashed."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from axes.utils import reset as reset_failed_logins
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaigns.actions import revocation
from campaigns.journal import notifications
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.journal.transactions import open_write_transaction
from campaigns.models import Campaign, Membership, SignInLink, Topic, User
from campaigns.models.accounts import build_handle, compute_lockout_key, new_token
from campaigns.models.names import BIDI_CONTROL, compute_skeleton
from rules.errors import ActionRejectedError

LINK_LIFETIME = timedelta(days=2)
EXPIRED_LINK_MESSAGE = "This link has been used or revoked, or has run out. Ask for a new one."


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _derive_token(seed: str) -> str:
    return salted_hmac("sign-in link", seed, algorithm="sha256").hexdigest()[:40]


def get_open_token(user: User | None, issued_by: User | None) -> str | None:
    """Return the token of the unexpired link for `user` from `issued_by`, if there is one."""
    link = SignInLink.objects.filter(user=user, issued_by=issued_by).first()
    token = link and _derive_token(link.seed)
    return token if token and find_link(token) else None


def _log_link_event(user: User, actor: User | None, text: str) -> None:
    """Log `text` in each campaign of `user`. An `actor` of None means the command line."""
    actor = actor or User(name="Command line")
    for member in user.memberships.order_by("campaign"):
        # Unsaved, because the actor need not be a member.
        actor_membership = Membership(campaign_id=member.campaign_id, user=actor, is_gm=True)
        # A campaign at its size limit must not block account recovery.
        with (
            suppress(ActionRejectedError),
            begin_action(
                CrewAccess(actor_membership, member.crew_id), allow_archived=True
            ) as action,
        ):
            action.log_announcement(text)


def revoke_links(requester: User, user: User) -> None:
    """Revoke every password link for `user`, regardless of its issuer."""
    require_reset_permission(requester, user)
    with open_write_transaction():
        if SignInLink.objects.filter(user=user, expires__gt=timezone.now()).delete()[0]:
            _log_link_event(user, requester, f"The password link for {user} is revoked.")


@dataclass(frozen=True)
class OpenLinks:
    user: User
    links: list[SignInLink]
    is_revocable: bool


def list_open_links(viewer: User, users: QuerySet[User]) -> list[OpenLinks]:
    """Return the unexpired password links for `users`, grouped by account."""
    links = SignInLink.objects.filter(user__in=users, expires__gt=timezone.now())
    links_by_user: dict[User, list[SignInLink]] = {}
    for link in links.select_related("user", "issued_by").order_by("pk"):
        assert link.user
        links_by_user.setdefault(link.user, []).append(link)
    return [
        OpenLinks(user, user_links, is_revocable=not _get_reset_rejection(viewer, user))
        for user, user_links in links_by_user.items()
    ]


def issue_link(user: User | None, issued_by: User | None = None) -> str:
    """Return a sign-in token. Extend an unexpired link, since it may have been shared.

    If `user` is None, the link creates the host account.
    """
    expires = timezone.now() + LINK_LIFETIME
    with open_write_transaction():
        if user:
            _log_link_event(user, issued_by, f"A password link for {user} is open for two days.")
        if token := get_open_token(user, issued_by):
            SignInLink.objects.filter(digest=_hash_token(token)).update(expires=expires)
            return token
        SignInLink.objects.filter(user=user, issued_by=issued_by).delete()
        token = _derive_token(seed := new_token())
        SignInLink.objects.create(
            digest=_hash_token(token), seed=seed, user=user, issued_by=issued_by, expires=expires
        )
        return token


def find_link(token: str) -> SignInLink | None:
    links = SignInLink.objects.filter(digest=_hash_token(token), expires__gt=timezone.now())
    return links.select_related("user", "issued_by").first()


def _consume_link(link: SignInLink) -> None:
    if not SignInLink.objects.filter(pk=link.pk).delete()[0]:
        raise ActionRejectedError(EXPIRED_LINK_MESSAGE, code="link_expired")
    SignInLink.objects.filter(user=link.user).delete()


def _validate_name(user: User) -> None:
    if BIDI_CONTROL.search(user.name):
        raise ActionRejectedError(
            "The name contains an invisible text direction control. Type it again.",
            code="name_has_bidi_control",
        )
    if not compute_skeleton(user.name):
        raise ActionRejectedError(
            "The name has no visible characters. Type another name.", code="name_invisible"
        )
    # The oldest account's row is the lock that serializes this check on PostgreSQL.
    User.objects.select_for_update(no_key=True).order_by("pk").first()
    same_handle = User.objects.filter(handle=build_handle(user.name))
    if (same_handle | User.objects.find_lookalikes(user.name)).exclude(pk=user.pk).exists():
        raise ActionRejectedError(
            f"Somebody here is already called {user.name}, or has a name that looks the same. "
            "Pick another name.",
            code="name_taken",
        )


def save_account(user: User) -> None:
    # An unchanged handle is not validated, because accounts from version 2 may look alike.
    if user.handle != build_handle(user.name):
        _validate_name(user)
    user.save()


def create_host(link: SignInLink, *, name: str, password: str) -> User:
    user = User(name=name, password=password, is_host=True)
    with open_write_transaction():
        _consume_link(link)
        save_account(user)
    return user


def set_creation_permission(host: User, *, user_id: int, allowed: bool) -> None:
    if not host.is_host:
        raise ActionRejectedError(
            "Only the host says who may create campaigns.", code="host_required"
        )
    User.objects.filter(pk=user_id).update(may_create=allowed)


def remove_account(host: User, *, user_id: int) -> User:
    if not host.is_host:
        raise ActionRejectedError("Only the host removes an account.", code="host_required")
    with open_write_transaction():
        user = User.objects.select_for_update().filter(pk=user_id).first()
        if user is None:
            raise ActionRejectedError("That account is gone already.", code="account_not_found")
        if user.is_host:
            raise ActionRejectedError("The host's account stays.", code="host_account_protected")
        if membership := user.memberships.select_related("campaign").first():
            raise ActionRejectedError(
                f"{user} is in {membership.campaign}, so the account stays.",
                code="account_in_campaign",
            )
        user.delete()
        return user


def _get_reset_rejection(requester: User, user: User) -> ActionRejectedError | None:
    """Return the error that forbids `requester` to reset the password of `user`, or None.

    A reset gives access to the account, so a GM may reset only an account whose sole privilege is
    to play in that GM's campaigns.
    """
    if requester == user:
        return ActionRejectedError(
            "Change your own password under Your account, which asks for the current password.",
            code="own_password_link",
        )
    if requester.is_host:
        return None
    gm_campaigns = requester.memberships.filter(is_gm=True).values("campaign")
    memberships = user.memberships
    has_other_roles = memberships.exclude(campaign__in=gm_campaigns, is_gm=False).exists()
    if user.can_create_campaigns or has_other_roles or not memberships.exists():
        return ActionRejectedError(
            f"{user} is more than a player of yours, so only the host can do that.",
            code="host_required",
        )
    return None


def require_reset_permission(requester: User, user: User) -> None:
    if rejection := _get_reset_rejection(requester, user):
        raise rejection


def revoke_credentials(user: User) -> None:
    """Revoke the links and webhooks that a session of `user` could have created or read."""
    with open_write_transaction():
        SignInLink.objects.filter(Q(user=user) | Q(issued_by=user)).delete()
        for member in user.memberships.order_by("campaign"):
            # Make the open pages of invalidated sessions detect the sign-out.
            notifications.publish_change(member.campaign_id)
            if not member.is_gm:
                continue
            # The same lock order as in an action: the campaign first.
            Campaign.objects.select_for_update(no_key=True).filter(pk=member.campaign_id).first()
            cause = "has a new password"
            notices = revocation.stop_webhooks(member, cause)
            if revocation.revoke_shared_links(member.campaign_id):
                notices.append(f"Invites and wall links are revoked, because {user} {cause}.")
            # Keep the revocation even if the campaign is at its size limit.
            with (
                suppress(ActionRejectedError),
                begin_action(CrewAccess(member, member.crew_id), allow_archived=True) as action,
            ):
                for notice in notices:
                    action.log_event(Topic.TABLE, notice, secret=True, campaign_wide=True)


def reset_password(link: SignInLink, *, password: str) -> User:
    user = link.user
    assert user, "reset_password requires link.user; use create_host for a setup link"
    user.password = password
    with open_write_transaction():
        if link.issued_by:
            require_reset_permission(link.issued_by, user)
        _consume_link(link)
        user.save(update_fields=["password"])
        reset_failed_logins(username=compute_lockout_key(user.name))
        issuer = link.issued_by or "the command line"
        _log_link_event(user, user, f"{user} set a new password with a link from {issuer}.")
        revoke_credentials(user)
    return user


def change_account(user: User, *, name: str, password: str = "") -> None:
    updated_user, old_name = User.objects.get(pk=user.pk), user.name
    updated_user.name = name
    updated_user.password = password or updated_user.password
    with open_write_transaction():
        save_account(updated_user)
        if password:
            revoke_credentials(updated_user)
        for member in updated_user.memberships.order_by("campaign") if name != old_name else ():
            with begin_action(CrewAccess(member, member.crew_id), allow_archived=True) as action:
                action.log_announcement(f"{old_name} is now called {name}.")
