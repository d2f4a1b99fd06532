from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from campaigns.actions import members, undo
from campaigns.journal.access import CrewAccess
from campaigns.models import Invite
from tests.campaigns.helpers import create_anonymous_client, create_join_link, get_member_crew_id
from tests.factories import UserFactory
from tests.rejections import assert_rejected, raises_rejection


def test_invite_to_another_crew_requires_confirmation_and_is_logged(game, other_crew):
    token = members.create_invite(CrewAccess(game.gm.member, other_crew.pk)).token
    client, link = game.create_client(game.player), reverse("join", args=[token])
    assert_rejected(client.post(link), "required", "change crew")
    with raises_rejection("crew_change_unconfirmed", "Flint's crew"):
        members.join_campaign(token, game.player.member.user)
    assert get_member_crew_id(game.player) == game.crew_id
    client.post(link, {"change_crew": "on"})
    assert get_member_crew_id(game.player) == other_crew.pk
    assert "moves from Flint's crew to Vane's crew" in game.events.last().text


def test_invites_expire_and_can_be_revoked(game):
    expired = create_join_link(game)
    Invite.objects.update(expires=timezone.now() - timedelta(seconds=1))
    revoked = create_join_link(game)
    assert "<svg viewBox" in game.get_html(game.gm, "people")
    game.post(game.gm, "revoke", Invite.objects.latest("pk").pk)
    assert [create_anonymous_client().get(link).status_code for link in (expired, revoked)] == [
        404,
        404,
    ]


def test_removing_member_revokes_invites(game):
    link = create_join_link(game)
    game.post(game.gm, "remove_member", game.player.member.pk)
    assert game.create_client(game.player).post(link).status_code == 404
    assert game.captain.player is None


def test_last_gm_cannot_be_demoted(game):
    with raises_rejection("last_gm"):
        members.set_gm(game.gm, member_id=game.gm.member.pk, is_gm=False)


def test_joining_with_new_character_is_not_undoable(game):
    members.join_campaign(members.create_invite(game.gm).token, UserFactory(), new_character="Kit")
    for campaign_wide in (False, True):
        with raises_rejection("nothing_to_undo"):
            undo.undo_action(game.gm, campaign_wide=campaign_wide)
