import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import members
from campaigns.models import Membership, User
from tests.game import Game


@pytest.fixture
def signed_in_client(game):
    signed_in_client = game.create_client(game.gm)
    assert signed_in_client.get(game.build_url("desk")).status_code == 200
    return signed_in_client


def test_removed_member_gets_same_404_as_non_member(game):
    client = game.create_client(game.player)
    members.remove_member(game.gm, member_id=game.player.member.pk)
    removed_response, missing_response = (
        client.get(game.build_url("dice")),
        client.get("/crew/999999/dice/"),
    )
    assert (removed_response.status_code, removed_response.text) == (404, missing_response.text)
    assert "You have been removed" in removed_response.text
    assert "To the bridge" not in removed_response.text


@pytest.mark.parametrize("path", ["/crew/0/", f"/crew/{10**25}/", "/crew/{}/jobs/0/deliver/"])
def test_out_of_range_id_returns_404(game, path):
    assert game.create_client(game.gm).post(path.format(game.crew_id)).status_code == 404


@pytest.mark.parametrize(
    ("apply_change", "status"),
    [
        pytest.param(lambda: Session.objects.all().delete(), 302, id="signed out"),
        pytest.param(lambda: Session.objects.update(expire_date=timezone.now()), 302, id="expired"),
        pytest.param(lambda: User.objects.update(password="another"), 302, id="new password"),
        pytest.param(lambda: Membership.objects.all().delete(), 404, id="removed"),
        pytest.param(lambda: Membership.objects.update(is_gm=False), 403, id="no longer a GM"),
    ],
)
def test_database_change_applies_to_next_request(game, signed_in_client, apply_change, status):
    apply_change()
    assert signed_in_client.get(game.build_url("desk")).status_code == status


def test_session_grants_no_access_to_other_campaign(game, signed_in_client):
    assert signed_in_client.get(Game().build_url("bridge")).status_code == 404


def test_session_cookie_is_invalid_after_sign_out(game, signed_in_client, settings):
    cookie = signed_in_client.cookies[settings.SESSION_COOKIE_NAME].value
    signed_in_client.post(reverse("sign_out"))
    signed_in_client.cookies[settings.SESSION_COOKIE_NAME] = cookie
    assert signed_in_client.get(game.build_url("bridge")).status_code == 302
