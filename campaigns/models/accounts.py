import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from campaigns.models.base import MAX_NAME_LENGTH, normalize_name
from campaigns.models.names import compute_skeleton


def new_token() -> str:
    return secrets.token_urlsafe(24)


def build_handle(name: str) -> str:
    """Return the normalized form of `name` that is unique among accounts."""
    return normalize_name(name)[:255]


def compute_lockout_key(name: str) -> str:
    """Return the key under which failed sign-ins for `name` and its lookalikes are counted."""
    return compute_skeleton(name)[:255]


class UserManager(BaseUserManager["User"]):
    def find_lookalikes(self, name: str) -> models.QuerySet[User]:
        """Return the users whose name has the same skeleton as `name`."""
        skeleton, names = compute_skeleton(name), self.values_list("pk", "name")
        return self.filter(
            pk__in=[pk for pk, user_name in names if compute_skeleton(user_name) == skeleton]
        )

    def get_by_natural_key(self, username: str | None) -> User:
        """Match the handle first, then lookalikes, which accounts from version 2 may be."""
        name = username or ""
        users = self.filter(handle=build_handle(name)) or self.find_lookalikes(name)
        if len(users) != 1:
            raise self.model.DoesNotExist
        return users[0]


class User(AbstractBaseUser):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # The normalized `name`, set by `save`.
    handle = models.CharField(max_length=255, unique=True, editable=False)
    # Whether the user administers this installation.
    is_host = models.BooleanField(default=False)
    may_create = models.BooleanField("may create campaigns", default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "handle"

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.handle = build_handle(self.name)
        super().save(*args, **kwargs)

    @property
    def can_create_campaigns(self) -> bool:
        return self.is_host or self.may_create


class Membership(models.Model):
    """A user's role in one campaign. `crew` is their own crew."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    crew = models.ForeignKey("Crew", models.CASCADE, related_name="members")
    is_gm = models.BooleanField(default=False)
    joined = models.DateTimeField(default=timezone.now)
    # The job offer that this member votes for.
    favours = models.ForeignKey("Job", models.SET_NULL, null=True, editable=False, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_seat_each")]

    def __str__(self) -> str:
        return self.user.name


class Invite(models.Model):
    """A link for joining a crew. A player invite is reusable; a GM invite is single-use."""

    crew = models.ForeignKey("Crew", models.CASCADE, related_name="invites")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    as_gm = models.BooleanField(default=False)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{'GM' if self.as_gm else 'Player'} invite to {self.crew}"


class SignInLink(models.Model):
    """A single-use link that sets `user`'s password or, if null, creates the host account."""

    # The hash of the link's token.
    digest = models.CharField(max_length=64, unique=True)
    # The token is derived from this and SECRET_KEY, which backups do not contain.
    seed = models.CharField(max_length=64, default="")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # The GM who requested it. Their permission is checked again when the link is used.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or 'the host'}"


class Wall(models.Model):
    """A token that grants a read-only player view of `crew` without signing in."""

    crew = models.OneToOneField("Crew", models.CASCADE, related_name="+")
    token = models.CharField(max_length=64, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"The wall of {self.crew}"
