"""Views authorized by a URL token. Only a POST consumes a token, so link previews are safe."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns import demo
from campaigns.actions import accounts, members
from campaigns.forms.accounts import JoinForm, NewAccountForm, PasswordForm
from campaigns.http.errors import render_error
from campaigns.http.idempotency import SuccessRedirect, sign_in_user
from campaigns.http.page import PageContext
from campaigns.models import Character, User
from campaigns.presenters.jinja import build_url
from campaigns.views.accounts import render_sign_in
from rules.errors import ActionRejectedError


def _render_expired_link(request: HttpRequest) -> HttpResponse:
    message = accounts.EXPIRED_LINK_MESSAGE
    if request.user.is_authenticated:
        message += f" If you used it yourself, all is well: you are signed in as {request.user}."
    return render_error(request, 404, "This link no longer works", message, code="link_expired")


def _render_unusable_link(page: PageContext, title: str, reason: str, *, code: str) -> HttpResponse:
    """Explain why this visitor cannot use a valid link now. Reject a POST with `code`."""
    if page.post_data is not None:
        raise ActionRejectedError(reason, code=code)
    return page.render("unused_link.html", title=title, why=reason)


def create_host(request: HttpRequest, token: str) -> HttpResponse:
    page, link = PageContext(request), accounts.find_link(token)
    if link is None or link.user_id:
        return _render_expired_link(request)
    form = NewAccountForm(page.post_data)
    if page.validate_form(form):
        sign_in_user(request, accounts.create_host(link, **form.cleaned_data))
        return SuccessRedirect(
            build_url("new_campaign"), "Your account is made, and you are the host."
        )
    intro = "Make the host's account. The host starts campaigns and says who else may."
    return page.render(
        "form.html", form=form, title="Welcome aboard", intro=intro, button="Make my account"
    )


def join_campaign(request: HttpRequest, token: str) -> HttpResponse:
    invite = members.get_open_invites().filter(token=token).first()
    if invite is None:
        return _render_expired_link(request)
    page, crew, title = PageContext(request), invite.crew, f"Join {invite.crew.campaign}"
    signed_in_user = request.user if isinstance(request.user, User) else None
    memberships = crew.campaign.members.select_related("crew")
    member = memberships.filter(user=signed_in_user).first() if signed_in_user else None
    if member and member.is_gm:
        return _render_unusable_link(page, title, members.ALREADY_GM_MESSAGE, code="already_gm")
    if crew.campaign.archived:
        return _render_unusable_link(
            page,
            title,
            "This campaign is archived. Ask its GM to reopen it.",
            code="campaign_archived",
        )
    previous_crew = member.crew if member and member.crew != crew and not invite.as_gm else None
    form = JoinForm(
        page.post_data, invite, signed_in=bool(signed_in_user), previous_crew=previous_crew
    )
    role = "as a GM" if invite.as_gm else f"with {crew}"
    if page.validate_form(form):
        data = form.cleaned_data
        user = signed_in_user or User(name=data["name"], password=data["password"])
        access = members.join_campaign(
            token,
            user,
            character_id=data.get("character"),
            new_character=data.get("new_character", ""),
            change_crew=data.get("change_crew", False),
        )
        if not signed_in_user:
            sign_in_user(request, user)
        character = Character.objects.filter(crew=crew, player=access.member, aboard=True).last()
        if character and (character.has_blank_sheet or not member):
            return SuccessRedirect(build_url("paste", crew.pk, character.pk), f"You fly {role}.")
        return SuccessRedirect(build_url("bridge", crew.pk), f"You fly {role}.")
    intro, button = f"You are invited to fly {role}.", "Come aboard"
    if previous_crew:
        intro += f" You fly with {previous_crew} now, and keep any character that you play there."
        button = "Change crew"
    return page.render("join.html", form=form, title=title, intro=intro, button=button)


def sign_in_to_join(request: HttpRequest, token: str) -> HttpResponse:
    if not members.get_open_invites().filter(token=token).exists():
        return _render_expired_link(request)
    # Redirect to the invite by a relative URL, so that the stored response contains no token.
    return render_sign_in(request, "../", "Sign in, and you come back to the invite.")


def sign_in_to_demo(request: HttpRequest, token: str) -> HttpResponse:
    user = demo.find_user(token) if settings.DEMO else None
    if user is None:
        raise Http404
    sign_in_user(request, user)
    membership = user.memberships.order_by("pk").first()
    return redirect("bridge", membership.crew_id) if membership else redirect("home")


def set_password(request: HttpRequest, token: str) -> HttpResponse:
    link = accounts.find_link(token)
    if link is None or link.user is None:
        return _render_expired_link(request)
    page = PageContext(request)
    if request.user.is_authenticated and request.user != link.user:
        reason = (
            f"This link is for {link.user}, and still works. Send it on, or sign out to use it."
        )
        return _render_unusable_link(page, "A new password", reason, code="link_for_other_account")
    form = PasswordForm(page.post_data)
    if page.validate_form(form):
        sign_in_user(request, accounts.reset_password(link, **form.cleaned_data))
        return SuccessRedirect(build_url("home"), "Your password is set.")
    intro = f"This sets the password of {link.user}, and signs that account out everywhere else."
    return page.render("form.html", form=form, title="A new password", intro=intro, button="Set it")
