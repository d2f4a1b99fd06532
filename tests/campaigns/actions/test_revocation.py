import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaigns.actions import campaigns, members, walls
from campaigns.models import User, Wall
from tests.campaigns.helpers import (
    NEW_PASSWORD,
    create_anonymous_client,
    create_join_link,
    find_password_link,
    get_sign_in_status,
    get_statuses,
    issue_password_link,
)
from tests.factories import PASSWORD
from tests.game import Game


def change_on_account_page(game, monkeypatch):
    form = {"name": game.gm.name, "password": NEW_PASSWORD, "current": PASSWORD}
    game.create_client(game.gm).post(reverse("account"), form)


def change_with_link(game, monkeypatch):
    call_command("password_link", game.gm.name, stdout=(output := io.StringIO()))
    create_anonymous_client().post(
        find_password_link(output.getvalue()), {"password": NEW_PASSWORD}
    )


def change_with_django_command(game, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", game.gm.member.user.handle, stdout=io.StringIO())


def create_links(game):
    walls.open_wall(game.gm)
    return [
        create_join_link(game),
        create_join_link(game, as_gm=True),
        reverse("wall", args=[Wall.objects.get(crew=game.crew_id).token]),
        find_password_link(issue_password_link(game, game.player.member)),
    ]


@pytest.mark.parametrize(
    "change_password", [change_on_account_page, change_with_link, change_with_django_command]
)
def test_password_change_revokes_gm_links(game, monkeypatch, change_password):
    other_game = Game()
    other_game.add_member(user=game.gm.member.user)
    links, other_links = create_links(game), create_links(other_game)
    change_password(game, monkeypatch)
    assert get_sign_in_status(game.gm.name, NEW_PASSWORD) == 302
    assert get_statuses(links) == [404] * 4
    assert get_statuses(other_links) == [200] * 4
    game.gm.member.user.refresh_from_db()
    assert "Invites and wall links are revoked" in game.get_text(game.gm, "bridge")


@pytest.mark.parametrize("state", ["archived", "full"])
def test_archived_or_full_campaign_does_not_block_revocation(game, monkeypatch, state):
    links = create_links(game)
    if state == "archived":
        campaigns.set_archived(game.gm, archived=True)
    else:
        game.set_campaign(stored_bytes=2**31 - 1)
    change_with_link(game, monkeypatch)
    assert get_statuses(links) == [404] * 4


def test_demotion_revokes_links_visible_to_that_gm(game):
    second_gm, links = game.add_member(is_gm=True), create_links(game)
    members.set_gm(game.gm, member_id=second_gm.member.pk, is_gm=False)
    assert get_statuses(links) == [404, 404, 404, 200]


def test_rename_requires_password_and_revokes_nothing(game):
    client, links = game.create_client(game.gm), create_links(game)
    for current in ("", "guess"):
        response = client.post(reverse("account"), {"name": "Kit", "current": current})
        assert response.status_code == 422
        assert 'value="Kit"' in response.text
    assert not User.objects.filter(name="Kit").exists()
    client.post(reverse("account"), {"name": "Kit", "current": PASSWORD})
    assert get_sign_in_status("Kit", PASSWORD) == 302
    assert get_statuses(links) == [200] * 4
