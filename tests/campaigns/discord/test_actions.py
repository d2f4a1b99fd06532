"""A webhook works only while the GM who connected it is a GM with the same password."""

import pytest

from campaigns.actions import accounts, cash, members
from campaigns.discord import client
from campaigns.models import Outgoing, Webhook
from tests.campaigns.discord.helpers import send_due_messages
from tests.fake_discord import WEBHOOK_URL


def remove_gm(game, access):
    game.post(game.gm, "remove_member", access.member.pk)


def demote_gm(game, access):
    game.post(game.gm, "set_role", access.member.pk)


def change_password(game, access):
    accounts.change_account(access.member.user, name=access.name, password="another hash")


def is_sending(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=777)
    send_due_messages()
    return "777p" in webhook_server.text


parametrize_revocations = pytest.mark.parametrize("revoke", [remove_gm, demote_gm, change_password])


@parametrize_revocations
def test_revoking_the_owner_stops_the_webhook_and_notifies_the_gm(game, discord_server, revoke):
    second_gm = game.add_member(is_gm=True, user__name="Zoe")
    game.post(second_gm, "discord", url=WEBHOOK_URL)
    game.post(second_gm, "test_discord")
    game.post(game.gm, "discord", sends="books")
    revoke(game, second_gm)
    assert not is_sending(game, discord_server)
    assert not Outgoing.objects.exists()
    assert "Zoe, who connected the webhook" in game.get_text(game.gm, "discord")
    assert "Sending to Discord has stopped. See why" in game.get_text(game.gm, "bridge")
    assert "Zoe, who connected the webhook" in game.get_text(game.gm, "history")
    assert "has stopped" not in game.get_text(game.player, "history")


@parametrize_revocations
def test_another_gms_webhook_is_unaffected(game, webhook_server, revoke):
    revoke(game, game.add_member(is_gm=True))
    assert is_sending(game, webhook_server)


@parametrize_revocations
def test_an_ownerless_webhook_stops_for_any_gm(game, webhook_server, revoke):
    Webhook.objects.update(owner=None)
    revoke(game, game.add_member(is_gm=True))
    assert not is_sending(game, webhook_server)
    assert "may have connected" in game.get_text(game.gm, "discord")


def test_an_ownerless_webhook_is_unaffected_by_players(game, webhook_server):
    Webhook.objects.update(owner=None)
    change_password(game, game.player)
    members.remove_member(game.gm, member_id=game.player.member.pk)
    assert is_sending(game, webhook_server)


def test_resubmitting_the_saved_url_transfers_ownership(game, discord_server):
    second_gm = game.add_member(is_gm=True)
    for access in (second_gm, game.gm):
        game.post(access, "discord", url=WEBHOOK_URL)
    remove_gm(game, second_gm)
    assert is_sending(game, discord_server)


def test_a_request_in_flight_does_not_restore_a_stopped_webhook(game, webhook_server, monkeypatch):
    def post_during_revocation(address, content):
        change_password(game, game.gm)
        return client.DeliveryResult(client.DeliveryStatus.SENT)

    monkeypatch.setattr(client, "post_message", post_during_revocation)
    cash.book_entry(game.gm, kind="reward", amount=1)
    send_due_messages()
    assert Webhook.objects.get().address == ""
