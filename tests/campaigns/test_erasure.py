"""A deleted campaign's text remains only in backups made before the deletion."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection
from django.urls import reverse

from campaigns.actions import discord
from campaigns.discord import address
from campaigns.journal import compaction
from campaigns.models import Submission
from firefly.storage import backups
from tests import fake_discord
from tests.game import Game

pytestmark = pytest.mark.django_db(transaction=True)
MARKER = "xyzzy"
HTMX_HEADERS = {"HX-Request": "true"}


@pytest.fixture
def marked_game(settings, tmp_path):
    """A campaign with MARKER in its name, events, submissions, Discord outbox and a session."""
    settings.DATA = tmp_path
    marked_game = Game()
    marked_game.set_campaign(name=MARKER)
    discord.connect_webhook(
        marked_game.gm, address=address.parse_webhook_url(fake_discord.WEBHOOK_URL)
    )
    discord.enqueue_messages(marked_game.gm, messages=[MARKER], description="A recap")
    marked_game.post(marked_game.gm, "book_entry", kind="reward", amount=5, why=MARKER, key="entry")
    marked_game.post(marked_game.gm, "paste", marked_game.captain.pk, text=f"Edges: {MARKER}")
    assert {"Submission", "Outgoing", "Session"} <= find_marked_models()
    return marked_game


def delete_campaign(game):
    client = game.create_client(game.add_member(user__is_host=True))
    client.post(reverse("host_archive", args=[game.campaign_id]), {"archived": "on", "key": "a"})
    url = reverse("delete_campaign", args=[game.campaign_id])
    assert client.post(url, {"name": MARKER, "key": "b"}).status_code == 302


def find_marked_models():
    rows = {model.__name__: list(model._base_manager.values()) for model in apps.get_models()}
    rows["Session"] = [session.get_decoded() for session in Session.objects.all()]
    return {name for name, values in rows.items() if MARKER in repr(values).lower()}


def count_markers_in_files():
    """Reads in a subprocess, since closing a descriptor would drop SQLite's POSIX locks."""
    name = connection.settings_dict["NAME"]
    code = "import sys; print(sum(open(p, 'rb').read().count(b'xyzzy') for p in sys.argv[1:]))"
    return int(subprocess.check_output([sys.executable, "-c", code, name, f"{name}-wal"]))


def write_unzeroed_text():
    """Leave MARKER in free pages, as version 2 did without secure_delete."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], autocommit=True)) as database:
        database.executescript(
            "PRAGMA secure_delete=OFF; CREATE TABLE scratch (text);"
            f"INSERT INTO scratch VALUES ('{MARKER * 200_000}'); DROP TABLE scratch"
        )


def test_text_is_in_no_row_or_later_backup(marked_game, tmp_path):
    Submission.objects.create(key="import 1 9", answer={"refusal": f"{MARKER} has no ship"})
    Submission.objects.create(key="admin", answer={"to": f"/admin/?q={MARKER}", "says": ""})
    delete_campaign(marked_game)
    assert find_marked_models() == set()
    backups.write_backup(tmp_path / "later")
    assert MARKER.encode() not in (tmp_path / "later").read_bytes()
    (earlier,) = tmp_path.glob("backups/before-deletion-*")
    assert MARKER.encode() in earlier.read_bytes()


def test_other_campaigns_keep_stored_responses_and_drafts(marked_game, game):
    client, form = game.create_client(game.gm), {"kind": "reward", "amount": 5, "key": "tap"}
    expected = client.post(game.build_url("book_entry"), form, headers=HTMX_HEADERS).json()
    client.post(game.build_url("paste", game.captain.pk), {"text": "Edges: Plugh"})
    delete_campaign(marked_game)
    assert client.post(game.build_url("book_entry"), form, headers=HTMX_HEADERS).json() == expected
    assert "Plugh" in client.get(game.build_url("paste", game.captain.pk)).text


def test_redacted_response_still_prevents_duplicate(marked_game, game):
    client = game.create_client(game.gm)
    form = {"name": "New", "ship": "Skiff", "captain": "Reed", "economy": "both", "key": "tap"}
    expected = client.post(reverse("new_campaign"), form).url
    delete_campaign(marked_game)
    assert client.post(reverse("new_campaign"), form).url == expected


class TestSqliteFiles:
    # Not a skip, which CI counts as a failure.
    __test__ = connection.vendor == "sqlite"

    def test_text_is_in_no_sqlite_file(self, marked_game):
        write_unzeroed_text()
        delete_campaign(marked_game)
        assert count_markers_in_files() == 0

    def test_large_database_is_vacuumed_only_offline(self, marked_game, monkeypatch):
        monkeypatch.setattr(compaction, "MAX_ONLINE_VACUUM_BYTES", 0)
        write_unzeroed_text()
        delete_campaign(marked_game)
        assert count_markers_in_files() > 0
        compaction.compact_database(offline=True)
        assert count_markers_in_files() == 0

    def test_open_reader_defers_the_checkpoint_without_blocking(self, marked_game):
        with closing(sqlite3.connect(connection.settings_dict["NAME"], autocommit=True)) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM campaigns_event")
            delete_campaign(marked_game)
            start = time.monotonic()
            compaction.compact_database()
            # The connection's own busy timeout is 20 seconds.
            assert time.monotonic() - start < 10
            assert count_markers_in_files() > 0
        compaction.compact_database()
        assert count_markers_in_files() == 0
        assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (20_000,)
