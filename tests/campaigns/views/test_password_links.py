import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaigns.actions import accounts
from campaigns.models import SignInLink, User
from tests.campaigns.helpers import (
    NEW_PASSWORD,
    create_anonymous_client,
    find_password_link,
    get_sign_in_status,
    get_statuses,
    issue_password_link,
)
from tests.factories import PASSWORD
from tests.game import Game, strip_markup
from tests.rejections import get_rejection_code


def test_gm_issues_single_use_link_for_own_player(game):
    link = find_password_link(issue_password_link(game, game.player.member))
    assert create_anonymous_client().get(link).status_code == 200
    assert [
        create_anonymous_client().post(link, {"password": NEW_PASSWORD}).status_code
        for _ in range(2)
    ] == [302, 404]
    assert get_sign_in_status(game.player.name, NEW_PASSWORD) == 302


@pytest.mark.parametrize("privilege", ["host", "creator", "gm here", "player elsewhere"])
def test_gm_cannot_issue_link_for_privileged_or_shared_account(game, privilege):
    member = game.player.member
    earlier_link = find_password_link(issue_password_link(game, member))
    User.objects.filter(pk=member.user_id).update(
        is_host=privilege == "host", may_create=privilege == "creator"
    )
    member.is_gm = privilege == "gm here"
    member.save()
    if privilege == "player elsewhere":
        Game().add_member(user=member.user)
    assert game.post(game.gm, "member_link", member.pk).status_code == 422
    response = game.create_client(game.gm).get(reverse("account_link", args=[member.user_id]))
    assert response.status_code == 404
    assert (
        get_rejection_code(create_anonymous_client().post(earlier_link, {"password": NEW_PASSWORD}))
        == "host_required"
    )
    assert get_sign_in_status(member.user.name, PASSWORD) == 302


def test_host_and_management_command_issue_links(game):
    host = game.add_member(user__is_host=True)
    response = game.create_client(host).post(
        reverse("account_link", args=[game.gm.member.user_id]), follow=True
    )
    call_command("password_link", stdout=(output := io.StringIO()))
    for text, name in ((response.text, game.gm.name), (output.getvalue(), host.name)):
        create_anonymous_client().post(find_password_link(text), {"password": NEW_PASSWORD})
        assert get_sign_in_status(name, NEW_PASSWORD) == 302


def test_link_is_stable_until_revoked(game):
    member = game.player.member
    client, url = game.create_client(game.gm), reverse("account_link", args=[member.user_id])
    link = find_password_link(issue_password_link(game, member))
    assert (
        link
        == find_password_link(issue_password_link(game, member))
        == find_password_link(client.get(url).text)
    )
    assert create_anonymous_client().get(link).status_code == 200
    assert client.post(f"{url}?crew={game.crew_id}", {"revoke": "on"}).url == game.build_url(
        "people"
    )
    assert "/link/password/" not in client.get(url).text
    assert find_password_link(issue_password_link(game, member)) != link
    assert create_anonymous_client().get(link).status_code == 404


def test_host_cannot_issue_link_for_own_account(game):
    host = game.add_member(is_gm=True, user__is_host=True)
    own_url = reverse("account_link", args=[host.member.user_id])
    for url in (own_url, game.build_url("member_link", host.member.pk)):
        assert get_rejection_code(game.create_client(host).post(url)) == "own_password_link"
    assert not SignInLink.objects.exists()


@pytest.mark.parametrize("page", ["people", "host"])
def test_other_issuers_link_is_listed_without_token_and_revocable(game, page):
    link, player = (
        find_password_link(issue_password_link(game, game.player.member)),
        game.player.member.user,
    )
    viewer = game.add_member(is_gm=page == "people", user__is_host=page == "host")
    client, url = (
        game.create_client(viewer),
        game.build_url(page) if page == "people" else reverse(page),
    )
    html = client.get(url).text
    assert f"Open password links {player} From {game.gm.name}." in strip_markup(html)
    assert f"Revoke the password link for {player}" in html
    assert link not in html
    client.post(reverse("account_link", args=[player.pk]), {"revoke": "on"})
    assert get_statuses([link]) == [404]
    assert "Open password links" not in client.get(url).text
    assert game.events.last().text == f"The password link for {player} is revoked."


def test_user_cannot_revoke_own_recovery_link(game):
    user = game.gm.member.user
    token = accounts.issue_link(user)
    html = game.get_html(game.gm, "people")
    assert "From the command line" in html
    assert "Revoke the password link" not in html
    game.create_client(game.gm).post(reverse("account_link", args=[user.pk]), {"revoke": "on"})
    assert accounts.find_link(token)
