"""The GM's page of members and invites."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from campaigns.actions import accounts, members
from campaigns.forms.campaigns import RoleForm
from campaigns.http import addresses
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS
from campaigns.models import User
from campaigns.presenters.jinja import build_url
from campaigns.presenters.qr_codes import render_qr_code
from campaigns.views import password_links


@crew_view(gm=True)
def list_members(page: CrewPageContext) -> HttpResponse:
    invites = []
    for invite in members.get_open_invites().filter(crew__campaign=page.campaign).order_by("pk"):
        link = addresses.build_shareable_url(page.request, reverse("join", args=[invite.token]))
        invites.append((invite, link, render_qr_code(link)))
    users = User.objects.filter(memberships__campaign=page.campaign)
    return page.render(
        "crew/people.html",
        members=list(page.campaign.members.select_related("user", "crew").order_by("pk")),
        invites=invites,
        open_links=accounts.list_open_links(page.access.member.user, users),
        crews=list(page.campaign.crews.order_by("retired", "pk")),
        local_only=addresses.is_loopback(addresses.build_shareable_url(page.request, "/")),
    )


@crew_view(ACTION_METHODS, gm=True)
def create_invite(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(RoleForm)
    members.create_invite(page.access, **data)
    return page.redirect_to("people")


@crew_view(ACTION_METHODS, gm=True)
def revoke_invite(page: CrewPageContext, invite_id: int) -> HttpResponse:
    members.revoke_invite(page.access, invite_id=invite_id)
    return page.redirect_to("people")


@crew_view(ACTION_METHODS, gm=True)
def remove_member(page: CrewPageContext, member_id: int) -> HttpResponse:
    members.remove_member(page.access, member_id=member_id)
    return page.redirect_to("people")


@crew_view(ACTION_METHODS, gm=True)
def set_role(page: CrewPageContext, member_id: int) -> HttpResponse:
    data = page.parse_form(RoleForm)
    members.set_gm(page.access, member_id=member_id, is_gm=data["as_gm"])
    return page.redirect_to("people")


@crew_view(ACTION_METHODS, gm=True)
def issue_member_link(page: CrewPageContext, member_id: int) -> HttpResponse:
    user = get_object_or_404(User, memberships__campaign=page.campaign, memberships=member_id)
    next_url = f"{build_url('account_link', user.pk)}?crew={page.access.crew_id}"
    return password_links.issue_link(page.access.member.user, user, next_url)
