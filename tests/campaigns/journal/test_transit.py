"""What other connections observe between the transactions of an import or a deletion."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import accounts, campaigns, cash, members
from campaigns.campaign_file import importer
from campaigns.journal import transit
from campaigns.models import Campaign, Event, Transit, TransitStage, Wall
from firefly.storage import backups
from tests.campaign_files import export_campaign, import_campaign
from tests.campaigns.helpers import VERSION_1_PATH
from tests.factories import UserFactory
from tests.game import Game, dump_database
from tests.rejections import (
    assert_rejected,
    get_rejection_code,
    get_rejection_message,
    raises_rejection,
)
from tests.url_table import build_paths

pytestmark = pytest.mark.django_db(transaction=True)
FILE_DATA = VERSION_1_PATH.read_bytes()
IMPORT_URL = "/campaigns/import/"


class SimulatedCrash(BaseException):
    pass


@pytest.fixture
def run_between_batches(monkeypatch, settings, tmp_path):
    """Install a callback that runs on another connection after each batch."""
    settings.DATA = tmp_path
    monkeypatch.setattr(transit, "BATCH_SIZE", 10)
    executor, running = ThreadPoolExecutor(1), []

    def install_callback(callback, condition=lambda: True):
        results = []

        def run_callback():
            try:
                if condition():
                    results.append(callback())
            finally:
                connection.close()

        def yield_to_callback():
            if not running:
                running.append(True)
                try:
                    executor.submit(run_callback).result(30)
                finally:
                    running.clear()

        monkeypatch.setattr(transit, "yield_write_lock", yield_to_callback)
        return results

    yield install_callback
    executor.shutdown(wait=False)


def has_hidden_events():
    return Event.objects.filter(campaign__hidden=True).exists()


def simulate_crash():
    raise SimulatedCrash


def post_import(client, data=FILE_DATA, key="tap"):
    return client.post(IMPORT_URL, {"file": SimpleUploadedFile("a.json", data), "key": key})


def build_invalid_file():
    """Return a file that fails validation only after every row is written."""
    file = json.loads(FILE_DATA)
    file["ships"][0]["hold_tons"] = 1
    return json.dumps(file).encode()


def create_archived_game_and_host():
    deleted_game = Game()
    build_paths(deleted_game)
    campaigns.set_archived(deleted_game.gm, archived=True)
    return deleted_game, deleted_game.create_client(Game().add_member(user__is_host=True))


def post_deletion(host, deleted_game):
    return host.post(reverse("delete_campaign", args=[deleted_game.campaign_id]), {"name": "Drift"})


def test_other_campaign_can_write_between_import_and_deletion_batches(game, run_between_batches):
    deleted_game, host = create_archived_game_and_host()

    def book_and_count_events():
        cash.book_entry(game.gm, kind="reward", amount=1)
        return Event.objects.filter(campaign__hidden=True).count()

    counts = run_between_batches(book_and_count_events)
    assert post_import(game.create_client(game.gm)).status_code == 302
    assert {0, 10, 20} < set(counts)
    counts, event_count = run_between_batches(book_and_count_events), deleted_game.events.count()
    assert post_deletion(host, deleted_game).status_code == 302
    assert {event_count - 10, 0} < set(counts)


def test_batches_are_limited_by_byte_size(run_between_batches, monkeypatch):
    monkeypatch.setattr(transit, "BATCH_BYTES", 1)
    counts = run_between_batches(Event.objects.count)
    campaign = import_campaign(FILE_DATA).member.campaign
    assert set(counts) == set(range(campaign.revision + 1))
    counts = run_between_batches(Event.objects.count)
    transit.hide_campaign(campaign)
    transit.delete_hidden_campaign(campaign.pk)
    assert set(counts) >= set(range(campaign.revision))


def test_partially_imported_campaign_is_inaccessible(game, run_between_batches):
    host = game.add_member(user__is_host=True, user__may_create=True)
    sender, other_client = game.create_client(host), game.create_client(host)

    def assert_inaccessible():
        hidden_campaign = Campaign._base_manager.get(hidden=True)
        assert f'id="campaign-{hidden_campaign.pk}"' not in other_client.get("/host/").text
        assert (
            other_client.get(reverse("bridge", args=[hidden_campaign.crews.get().pk])).status_code
            == 404
        )
        for page in ("host_archive", "delete_campaign"):
            assert (
                other_client.post(
                    reverse(page, args=[hidden_campaign.pk]), {"name": hidden_campaign}
                ).status_code
                == 404
            )
        return hidden_campaign.pk

    results = run_between_batches(assert_inaccessible, has_hidden_events)
    post_import(sender)
    assert f'id="campaign-{results[0]}"' in other_client.get("/host/").text


def test_campaign_is_inaccessible_before_first_row_is_deleted():
    deleted_game = Game()
    invite = members.create_invite(deleted_game.gm)
    Wall.objects.create(crew=deleted_game.crew)
    urls = [
        deleted_game.build_url("bridge"),
        reverse("join", args=[invite.token]),
        reverse("wall", args=[Wall.objects.get().token]),
    ]
    gm, host = deleted_game.create_client(deleted_game.gm), UserFactory(is_host=True)
    assert all(gm.get(url).status_code < 400 for url in urls)
    campaign = deleted_game.state.campaign
    campaigns.set_archived(deleted_game.gm, archived=True)
    campaigns.delete_campaign(host, campaign_id=campaign.pk, name="Drift")
    assert has_hidden_events()
    assert all(gm.get(url).status_code >= 400 for url in urls)
    with raises_rejection("campaign_deleted"):
        campaigns.set_archived_as_host(host, campaign=campaign, archived=False)


def test_duplicate_import_follows_progress_of_first(game, run_between_batches):
    first, second = game.create_client(game.gm), game.create_client(game.gm)

    def send_duplicate():
        progress_url = post_import(second).url
        assert get_rejection_code(post_import(second, key="another")) == "import_in_progress"
        return progress_url, second.get(progress_url).text

    results = run_between_batches(send_duplicate, has_hidden_events)
    final_url = post_import(first).url
    progress_url, page = results[-1]
    assert "Writing rows: " in page
    assert second.get(progress_url).url == post_import(second).url == final_url
    assert Campaign._base_manager.count() == 2


def test_late_rejection_removes_rows_and_is_shown_after_reload(game, run_between_batches):
    sender, reloaded = game.create_client(game.gm), game.create_client(game.gm)
    other = game.create_client(game.add_member(user__may_create=True))
    before = dump_database()
    results = run_between_batches(
        lambda: reloaded.get(IMPORT_URL).headers.get("Refresh"), has_hidden_events
    )
    response = post_import(sender, build_invalid_file())
    assert_rejected(response, "hold_full", 1)
    message = get_rejection_message(response)
    assert dump_database() | {"Submission": []} == before
    progress_url = results[0].partition("url=")[2]
    assert message in unescape(reloaded.get(progress_url).text)
    assert message not in unescape(other.get(progress_url).text)
    assert [message in unescape(client.get("/").text) for client in (reloaded, other)] == [
        True,
        False,
    ]
    post_import(sender, key="another")
    assert "refused" not in reloaded.get("/").text


def test_reload_during_deletion_follows_progress(run_between_batches):
    deleted_game, host = create_archived_game_and_host()
    url = reverse("delete_campaign", args=[deleted_game.campaign_id])
    results = run_between_batches(lambda: host.get(url))
    post_deletion(host, deleted_game)
    assert "Removing rows: " in results[0].text
    assert host.get(results[0].headers["Refresh"].partition("url=")[2]).url == reverse("host")


def test_cleanup_deletes_abandoned_transits_but_not_active_ones(game, run_between_batches):
    before = dump_database()
    run_between_batches(simulate_crash, has_hidden_events)
    with pytest.raises(SimulatedCrash):
        importer.populate_campaign(
            transit.CampaignImport(game.gm.member.user), importer.parse_campaign_file(FILE_DATA)
        )
    transit.delete_abandoned_campaigns()
    assert has_hidden_events()

    def expire_transits():
        Transit.objects.update(
            moved_at=timezone.now() - transit.IDLE_TIMEOUT - timedelta(seconds=1)
        )

    expire_transits()
    run_between_batches(simulate_crash, lambda: not has_hidden_events())
    with pytest.raises(SimulatedCrash):
        transit.delete_abandoned_campaigns()
    assert Transit.objects.get().stage == TransitStage.REMOVING
    expire_transits()
    # A second worker runs the cleanup concurrently.
    run_between_batches(lambda: transit.delete_abandoned_campaigns(timezone.now()))
    transit.delete_abandoned_campaigns()
    assert dump_database() == before


@pytest.mark.parametrize("cause", ["swept", "account removed"])
def test_import_stops_after_losing_its_transit(game, run_between_batches, cause):
    host, before = UserFactory(is_host=True), dump_database()
    user = UserFactory(may_create=True)

    def interrupt_import():
        if cause == "swept":
            transit.delete_abandoned_campaigns(timezone.now())
        accounts.remove_account(host, user_id=user.pk)

    run_between_batches(
        interrupt_import, lambda: has_hidden_events() and Transit.objects.get().importer_id
    )
    with raises_rejection("import_interrupted"):
        import_campaign(FILE_DATA, user)
    assert dump_database() == before


def test_backup_during_import_restores_with_campaign_hidden(game, run_between_batches, tmp_path):
    backup_path, before = tmp_path / "midway", export_campaign(game.campaign_id)
    run_between_batches(
        lambda: backups.write_backup(backup_path),
        lambda: has_hidden_events() and not backup_path.exists(),
    )
    import_campaign(FILE_DATA, game.gm.member.user)
    run_between_batches(lambda: None)
    backups.restore_backup(backup_path, replace=True)
    assert has_hidden_events()
    assert [campaign.pk for campaign in Campaign.objects.all()] == [game.campaign_id]
    transit.delete_abandoned_campaigns(timezone.now())
    assert Campaign._base_manager.count() == 1
    assert export_campaign(game.campaign_id) == before
