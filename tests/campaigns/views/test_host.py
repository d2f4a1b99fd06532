import re
import sqlite3
from contextlib import closing

from django.urls import reverse

from campaigns.actions import campaigns
from campaigns.models import Campaign, User
from tests.factories import UserFactory
from tests.game import Game, dump_database
from tests.rejections import assert_rejected, get_rejection_code
from tests.url_table import build_paths


def test_deleting_archived_campaign_requires_its_name_and_removes_every_row(
    transactional_db, settings, tmp_path
):
    settings.DATA = tmp_path
    other_game = Game()
    host = other_game.create_client(other_game.add_member(user__is_host=True))
    before = dump_database()
    deleted_game = Game()
    delete_url = build_paths(deleted_game)["delete_campaign"]
    assert host.post(delete_url, {"name": "Drift"}).status_code == 404
    campaigns.set_archived(deleted_game.gm, archived=True)
    assert get_rejection_code(host.post(delete_url, {"name": "drift"})) == "confirmation_mismatch"
    assert Campaign.objects.count() == 2
    host.post(delete_url, {"name": "Drift"})
    assert dump_database() | {"User": []} == before | {"User": []}
    (backup,) = (tmp_path / "backups").glob("before-deletion-*")
    with closing(sqlite3.connect(backup)) as backup_database:
        assert backup_database.execute("SELECT count(*) FROM campaigns_campaign").fetchone() == (2,)


def test_only_account_without_membership_can_be_removed(game):
    host, unused_account = game.add_member(user__is_host=True), UserFactory(name="Idle")
    client = game.create_client(host)
    removable_ids = re.findall(r"/host/accounts/(\d+)/remove/", client.get(reverse("host")).text)
    assert removable_ids == [str(unused_account.pk)]

    def remove_account(user):
        return client.post(reverse("remove_account", args=[user.pk]), follow=True)

    assert_rejected(remove_account(game.player.member.user), "account_in_campaign", "Drift")
    assert get_rejection_code(remove_account(host.member.user)) == "host_account_protected"
    assert "The account of Idle is removed." in remove_account(unused_account).text
    assert get_rejection_code(remove_account(unused_account)) == "account_not_found"
    assert User.objects.count() == 3


def test_host_archives_campaign_without_membership(game):
    other = Game()
    access = other.add_member(user__is_host=True)
    host, url = other.create_client(access), reverse("host_archive", args=[game.campaign_id])
    assert "Drift is archived." in host.post(url, {"archived": "on"}, follow=True).text
    assert (game.state.campaign.archived, other.state.campaign.archived) == (True, False)
    assert game.events.last().actor == access.name
    assert host.get(game.build_url("bridge")).status_code == 404
    host.post(url)
    assert not game.state.campaign.archived


def test_same_named_campaigns_are_listed_with_gm_and_ship(game):
    other = Game()
    campaigns.set_archived(other.gm, archived=True)
    host = game.create_client(game.add_member(user__is_host=True))
    rows = host.get(reverse("host")).text.split('<li id="campaign-')[1:]
    rows.append(host.get(reverse("delete_campaign", args=[other.campaign_id])).text)
    for row, listed_game in zip(rows, (game, other, other), strict=True):
        assert f"Run by {listed_game.gm.name}. Flying Second Wind." in row


def test_host_grants_campaign_creation_permission(game):
    player, host = (
        game.create_client(game.player),
        game.create_client(game.add_member(user__is_host=True)),
    )
    assert player.get(reverse("new_campaign")).status_code == 403
    host.post(reverse("allow_creating", args=[game.player.member.user_id]), {"allowed": "on"})
    form = {
        "name": "Mine",
        "ship": "Skiff",
        "captain": "Me",
        "hands": "A\r\n\r\nB",
        "economy": "both",
    }
    assert "Skiff" in player.post(reverse("new_campaign"), form, follow=True).text
