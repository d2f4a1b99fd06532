import re
from urllib.parse import urljoin

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import accounts, characters, members
from campaigns.models import Invite, Membership, User
from tests.campaigns.helpers import (
    NEW_PASSWORD,
    create_anonymous_client,
    create_join_link,
    find_password_link,
    issue_password_link,
)
from tests.factories import PASSWORD, UserFactory
from tests.game import dump_database, strip_markup
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected, get_rejection_code, get_rejection_message


@pytest.mark.parametrize("kind", ["GM's invite", "player's invite", "password link"])
def test_gm_opening_link_does_not_consume_it(game, kind):
    if kind == "password link":
        link, expected_code = (
            find_password_link(issue_password_link(game, game.player.member)),
            "link_for_other_account",
        )
    else:
        link, expected_code = create_join_link(game, as_gm=kind == "GM's invite"), "already_gm"
    client, before = game.create_client(game.gm), dump_database()
    response = client.post(link, {"password": NEW_PASSWORD})
    assert get_rejection_message(response) in strip_markup(client.get(link).text)
    assert get_rejection_code(response) == expected_code
    assert dump_database() == before
    assert (
        create_anonymous_client().post(link, {"name": "Kit", "password": NEW_PASSWORD}).status_code
        == 302
    )


def test_sign_in_to_join_stays_under_link_prefix(game):
    link, client, user = create_join_link(game), create_anonymous_client(), UserFactory()
    sign_in_url = re.search(r'href="(.*?)">Sign in first', client.get(link).text)[1]
    assert sign_in_url == reverse("sign_in_to_join", args=[Invite.objects.get().token])
    response = client.post(sign_in_url, {"username": user.name, "password": PASSWORD, "key": "tap"})
    assert urljoin(sign_in_url, response.url) == link
    (stored,) = dump_database()["Submission"]
    assert "/link/" not in str(stored)
    client.post(link)
    assert Membership.objects.get(user=user).crew_id == game.crew_id


def test_joining_with_taken_character_names_its_player(game):
    link, sparrow, client = (
        create_join_link(game),
        game.state.characters[1].pk,
        create_anonymous_client(),
    )
    create_anonymous_client().post(link, {"name": "Jo", "password": PASSWORD, "character": sparrow})
    response = client.post(link, {"name": "Kit", "password": PASSWORD, "character": sparrow})
    assert_rejected(response, "character_taken", "Jo", "Sparrow")
    assert not User.objects.filter(name="Kit").exists()
    assert client.post(link, parse_form_data(response.text, "form")).url == game.build_url("bridge")
    assert Membership.objects.filter(user__name="Kit").exists()


def test_setup_link_survives_reissue_and_get_and_is_single_use(db):
    first = reverse("set_up", args=[accounts.issue_link(None)])
    link = reverse("set_up", args=[accounts.issue_link(None)])
    assert [create_anonymous_client().get(url).status_code for url in (first, link, link)] == [
        200,
        200,
        200,
    ]
    assert (
        create_anonymous_client().post(link, {"name": "Ada", "password": PASSWORD}).status_code
        == 302
    )
    assert (
        create_anonymous_client().post(link, {"name": "Eve", "password": PASSWORD}).status_code
        == 404
    )
    assert list(User.objects.values_list("name", "is_host")) == [("Ada", True)]


def test_joining_claims_character_and_sets_long_session(game, settings):
    client, sparrow = create_anonymous_client(), game.state.characters[1]
    form = {"name": " 小林 Jo ", "password": PASSWORD, "character": sparrow.pk}
    response = client.post(create_join_link(game), form)
    assert response.url == game.build_url("paste", game.state.characters[1].pk)
    assert int(response.cookies[settings.SESSION_COOKIE_NAME]["max-age"]) > 180 * 24 * 3600
    assert game.state.characters[1].player.user.name == "小林 Jo"
    sign_in_response = create_anonymous_client().post(
        reverse("sign_in"), {"username": "小林  JO", "password": PASSWORD}
    )
    assert sign_in_response.status_code == 302


def test_taken_name_is_rejected_without_consuming_gm_invite(game):
    UserFactory(name="Jo")
    link = create_join_link(game, as_gm=True)
    response = create_anonymous_client().post(link, {"name": "JO", "password": PASSWORD})
    assert_rejected(response, "name_taken", "JO")
    assert (
        create_anonymous_client().post(link, {"name": "Kit", "password": PASSWORD}).status_code
        == 302
    )
    assert Membership.objects.get(user__name="Kit").is_gm
    assert create_anonymous_client().get(link).status_code == 404


def test_duplicate_join_request_creates_one_character(game):
    client, link = game.create_client(game.add_member()), create_join_link(game)
    for _ in range(2):
        assert client.post(link, {"new_character": "Kit", "key": "tap"}).status_code == 302
    assert len(game.state.characters) == 3


def test_new_character_redirects_to_stat_block_form(game):
    link = reverse("join", args=[members.create_invite(game.gm).token])
    form = {"name": "Newcomer", "password": "a long enough phrase", "new_character": "Wren"}
    page = Client(headers={"host": "localhost"}).post(link, form, follow=True).text
    assert "Fill in Wren" in page
    assert "Skip for now" in page


@pytest.mark.parametrize("other_character_count", [0, 1])
def test_joining_with_concurrently_claimed_character_is_rejected(
    game, client, other_character_count
):
    sparrow = game.state.characters[1]
    for _ in range(other_character_count):
        characters.add_character(game.gm, values={"name": "Gasket"})
    link = reverse("join", args=[members.create_invite(game.gm).token])
    characters.claim_character(game.add_member(), character_id=sparrow.pk)
    form = {"name": "Late", "password": "shiny and long", "character": sparrow.pk}
    response = client.post(link, form, headers={"host": "localhost"})
    assert_rejected(response, "character_taken", "Sparrow")
