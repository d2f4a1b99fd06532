from django.contrib.sessions.models import Session

from campaigns.actions import accounts
from tests.campaigns.helpers import (
    NEW_PASSWORD,
    create_anonymous_client,
    find_password_link,
    issue_password_link,
)
from tests.factories import UserFactory
from tests.game import dump_database


def test_using_one_link_revokes_other_issuers_links(game):
    gm_link = find_password_link(issue_password_link(game, game.player.member))
    token = accounts.issue_link(game.player.member.user, UserFactory(is_host=True))
    assert create_anonymous_client().post(gm_link, {"password": NEW_PASSWORD}).status_code == 302
    assert accounts.find_link(token) is None


def test_link_token_is_not_stored_and_depends_on_secret_key(game, settings):
    client, url = game.create_client(game.gm), game.build_url("member_link", game.player.member.pk)
    token = find_password_link(client.post(url, {"key": "tap"}, follow=True).text).split("/")[3]
    assert token not in str(
        [dump_database(), [session.get_decoded() for session in Session.objects.all()]]
    )
    settings.SECRET_KEY = "another machine's"
    assert accounts.get_open_token(game.player.member.user, game.gm.member.user) is None


def test_password_link_is_logged_on_issue_and_use(game):
    gm_name, player_name = game.gm.name, game.player.name
    link = find_password_link(issue_password_link(game, game.player.member))
    event = game.events.last()
    assert (event.actor, event.secret) == (gm_name, False)
    assert event.text == f"A password link for {player_name} is open for two days."
    create_anonymous_client().post(link, {"password": NEW_PASSWORD})
    assert f"set a new password with a link from {gm_name}" in game.events.last().text
