from datetime import timedelta

from axes.helpers import get_client_ip_address
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import auth
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from campaigns.actions import accounts, campaigns
from campaigns.forms.accounts import AccountForm, SignInForm
from campaigns.forms.campaigns import CampaignForm
from campaigns.http.errors import handle_lockout
from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.page import ACTION_METHODS, PageContext, account_view, handle_wrong_method
from campaigns.journal import transit
from campaigns.models import User
from campaigns.presenters.jinja import build_url
from campaigns.views.campaign_file import get_latest_rejection


def _has_too_many_failures(request: HttpRequest) -> bool:
    window_start = timezone.now() - timedelta(hours=settings.AXES_COOLOFF_TIME)
    attempts = AccessAttempt.objects.filter(
        ip_address=get_client_ip_address(request), attempt_time__gt=window_start
    )
    failure_count = attempts.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return bool(failure_count >= settings.WRONG_PASSWORDS_AN_ADDRESS)


def render_sign_in(request: HttpRequest, next_url: str, intro: str) -> HttpResponse:
    page = PageContext(request)
    if page.post_data is not None and _has_too_many_failures(request):
        return handle_lockout(request, scope="from this network", code="address_locked_out")
    form = SignInForm(request, page.post_data)
    if page.validate_form(form):
        auth.login(request, form.get_user())
        return SuccessRedirect(next_url, f"You are signed in as {form.get_user()}.")
    return page.render("form.html", form=form, title="Sign in", intro=intro, button="Sign in")


def sign_in(request: HttpRequest) -> HttpResponse:
    next_url = request.GET.get("next", "")
    is_safe = next_url.startswith("/") and url_has_allowed_host_and_scheme(next_url, None)
    # The redirect URL is stored with the idempotency key, so it must not contain a link token.
    if not is_safe or next_url.startswith("/link/"):
        next_url = build_url("home")
    intro = "New here? Ask your GM for an invite link. Lost your password? Ask the GM or the host."
    if next_url != build_url("home"):
        intro = f"You are signed out. Sign in to carry on. {intro}"
    elif not User.objects.filter(is_host=True).exists():
        intro = "There is no host yet. Open the one-time link that the server printed at its start."
    return render_sign_in(request, next_url, intro)


def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return handle_wrong_method(request, ACTION_METHODS, build_url("home"))
    auth.logout(request)
    return SuccessRedirect(build_url("sign_in"), "You are signed out.")


@account_view()
def show_home(page: PageContext, user: User) -> HttpResponse:
    memberships = user.memberships.select_related("campaign", "crew")
    return page.render(
        "home.html",
        seats=list(memberships.order_by("campaign__archived", "-pk")),
        importing=transit.get_active_transits().filter(importer=user).first(),
        refusal=get_latest_rejection(user) if user.can_create_campaigns else "",
    )


@account_view(creator=True)
def create_campaign(page: PageContext, user: User) -> HttpResponse:
    form = CampaignForm(page.post_data)
    if page.validate_form(form):
        campaign_values = {
            name: form.cleaned_data[name] for name in ("name", "economy", "world", "cash")
        }
        access = campaigns.create_campaign(user, crew=form.new_crew, **campaign_values)
        return SuccessRedirect(
            build_url("bridge", access.crew_id), f"{campaign_values['name']} has begun."
        )
    intro = "You will be its GM. Everything here can be changed later."
    return page.render(
        "form.html", form=form, title="A new campaign", intro=intro, button="Launch the ship"
    )


@account_view()
def edit_account(page: PageContext, user: User) -> HttpResponse:
    form = AccountForm(page.post_data, page.request, user)
    if page.validate_form(form):
        accounts.change_account(user, **form.cleaned_data)
        # Verifying the current password can also rehash it.
        previous_hash = user.password
        user.refresh_from_db()
        # This rotates the session key. If the response is lost, a retry can only be authenticated
        # by a new password.
        if user.password != previous_hash:
            auth.update_session_auth_hash(page.request, user)
        return SuccessRedirect(build_url("home"), "Your account is saved.")
    intro = "A new password signs you out everywhere else."
    if user.is_host or user.memberships.filter(is_gm=True).exists():
        intro += (
            " It also revokes your password links, the invites and walls of campaigns where you"
            " are a GM, and Discord webhooks that you connected."
        )
    return page.render("form.html", form=form, title="Your account", intro=intro, button="Save")
