from typing import Any

from django import forms
from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from campaigns.actions import accounts
from campaigns.forms.fields import Form, TextField, clean_text
from campaigns.forms.people import IdChoiceField, Options
from campaigns.models import Character, Crew, Invite, User
from campaigns.models.accounts import compute_lockout_key

MAX_PASSWORD_LENGTH = 200


def get_lockout_key(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Return the normalized username by which django-axes counts failed sign-ins."""
    username = (credentials or request.POST).get("username") or (credentials or {}).get("handle")
    return compute_lockout_key(clean_text(username))


def _build_name_field() -> TextField:
    return TextField(label="Your name", widget=forms.TextInput({"autocomplete": "username"}))


class PasswordField(forms.CharField):
    def __init__(self, label: str, autocomplete: str, **options: Any) -> None:
        # Keep the value after a validation error, so that the user need not retype it.
        widget = forms.PasswordInput({"autocomplete": autocomplete}, render_value=True)
        super().__init__(
            label=label, widget=widget, strip=False, max_length=MAX_PASSWORD_LENGTH, **options
        )


class NewPasswordField(PasswordField):
    def __init__(self, label: str = "Password", **options: Any) -> None:
        super().__init__(
            label,
            "new-password",
            help_text="At least 8 characters.",
            validators=[password_validation.validate_password],
            **options,
        )

    def clean(self, value: Any) -> str:
        """Return the password's hash. Hashing is slow, so it runs before the write lock."""
        password = super().clean(value)
        return make_password(password) if password else ""


class PasswordChangeHook:
    """Revoke credentials after `changepassword`, which only notifies password validators."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: User) -> None:
        accounts.revoke_credentials(user)


class SignInForm(AuthenticationForm):
    username = _build_name_field()
    error_messages = {"invalid_login": "That name and password do not match.", "inactive": ""}


class NewAccountForm(Form):
    name = _build_name_field()
    password = NewPasswordField()


class JoinForm(NewAccountForm):
    def __init__(
        self, data: Any, invite: Invite, *, signed_in: bool, previous_crew: Crew | None = None
    ) -> None:
        super().__init__(data)
        if signed_in:
            del self.fields["name"], self.fields["password"]
        if invite.as_gm:
            return
        if previous_crew:
            self.fields["change_crew"] = forms.BooleanField(
                label=f"Leave {previous_crew} for {invite.crew}",
                error_messages={"required": "Tick this to change crew."},
            )
        unassigned = Character.objects.filter(crew=invite.crew, aboard=True, player=None).order_by(
            "pk"
        )
        # Keep the field if a submitted character was claimed after the form was rendered.
        if unassigned or self.data.get("character"):
            choices = [
                (character.pk, f"{character} ({character.get_role_display()})")
                for character in unassigned
            ]
            options: Options = [("", "Nobody yet"), *choices]
            self.fields["character"] = IdChoiceField("Who do you play?", options, required=False)
        self.fields["new_character"] = TextField(label="Or name a new character", required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("character") and self.cleaned_data.get("new_character"):
            raise forms.ValidationError(
                "Choose a character or name a new one, not both.", code="character_choice_ambiguous"
            )


class CreationPermissionForm(Form):
    allowed = forms.BooleanField(required=False)


class RevokeForm(Form):
    revoke = forms.BooleanField(required=False)


class AccountForm(Form):
    name = _build_name_field()
    password = NewPasswordField("New password, if you want one", required=False)
    current = PasswordField("Current password", "current-password")

    def __init__(self, data: Any, request: HttpRequest, user: User) -> None:
        super().__init__(data, initial={"name": user.name})
        self.request, self.user = request, user
        self.fields["name"].show_hidden_initial = True
        # The demo's accounts have no password.
        if not user.has_usable_password():
            del self.fields["current"]

    def clean_name(self) -> str:
        """Keep the stored name unless this form edited it, so a stale form reverts no rename."""
        name: str = self.cleaned_data["name"]
        return name if "name" in self.changed_data else self.user.name

    def clean(self) -> None:
        current_password = self.cleaned_data.pop("current", "")
        # `authenticate` counts a failure towards the sign-in lockout.
        if current_password and not authenticate(
            self.request, username=self.user.handle, password=current_password
        ):
            self.add_error(
                "current",
                forms.ValidationError(
                    "That is not your current password.", code="password_incorrect"
                ),
            )


class PasswordForm(Form):
    password = NewPasswordField("New password")


class CampaignNameForm(Form):
    name = TextField(label="The campaign's name")
