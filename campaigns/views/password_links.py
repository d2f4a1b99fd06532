"""The page on which a GM or the host issues, reads and revokes a password link."""

import re

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from campaigns.actions import accounts
from campaigns.forms.accounts import RevokeForm
from campaigns.http import addresses
from campaigns.http.errors import AccessDeniedError
from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.page import PageContext, account_view
from campaigns.models import User
from campaigns.presenters.jinja import build_url
from rules.errors import ActionRejectedError


def issue_link(issuer: User, user: User, next_url: str) -> SuccessRedirect:
    accounts.require_reset_permission(issuer, user)
    accounts.issue_link(user, issuer)
    return SuccessRedirect(next_url, f"The password link for {user} is good for two days.")


@account_view()
def manage_password_link(page: PageContext, issuer: User, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    try:
        accounts.require_reset_permission(issuer, user)
    except ActionRejectedError as error:
        if issuer == user:
            raise AccessDeniedError(str(error), code=error.code) from error
        # The rejection message would disclose the account's name.
        raise Http404 from error
    crew_match = re.fullmatch("[1-9][0-9]{0,17}", page.request.GET.get("crew", ""))
    back_url = (
        build_url("people", crew_match[0])
        if crew_match
        else build_url("host" if issuer.is_host else "home")
    )
    if page.post_data is None:
        token = accounts.get_open_token(user, issuer)
        link = token and addresses.build_shareable_url(
            page.request, reverse("set_password", args=[token])
        )
        return page.render("link.html", account=user, link=link, back=back_url)
    if page.parse_form(RevokeForm)["revoke"]:
        accounts.revoke_links(issuer, user)
        return SuccessRedirect(back_url, f"The password link for {user} is revoked.")
    return issue_link(issuer, user, page.request.get_full_path())
