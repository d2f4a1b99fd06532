import html
import io
import logging
import re

from django.contrib import admin

from campaigns.actions import campaigns, cash, nights, undo
from campaigns.campaign_file import exporter
from campaigns.models import Outgoing, Webhook
from firefly.server.logs import RedactingFormatter
from tests.campaigns.discord.helpers import send_due_messages
from tests.fake_discord import BAD_GATEWAY_RESPONSE, DROP, PATH, TOKEN, WEBHOOK_URL
from tests.game import dump_database
from tests.rejections import get_rejection_code
from tests.url_table import build_paths


def test_posted_recap_equals_the_copied_text(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=50)
    nights.add_paragraph(game.player, number=1, text="A long night. " * 250)
    send_due_messages()
    webhook_server.messages.clear()
    assert "Post to Discord" not in game.get_text(game.player, "recap")
    assert "Post to Discord" in game.get_text(game.gm, "recap")
    copied_texts = re.findall(r'data-copy-text="([^"]*)"', game.get_html(game.gm, "recap"))
    game.post(game.gm, "post_recap", 1)
    send_due_messages()
    assert len(copied_texts) > 1
    assert webhook_server.text == "\n".join(map(html.unescape, copied_texts))


def test_events_before_connecting_are_not_sent(game, discord_server):
    cash.book_entry(game.gm, kind="reward", amount=111)
    send_due_messages()
    game.post(game.gm, "discord", url=f" {WEBHOOK_URL}?thread_id=42\n")
    send_due_messages()
    assert discord_server.requests == []
    cash.book_entry(game.gm, kind="reward", amount=222)
    send_due_messages()
    ((path, query, body),) = discord_server.requests
    assert (path, query) == (
        PATH.replace("/api/", "/api/v10/"),
        {"wait": ["true"], "thread_id": ["42"]},
    )
    assert "222p" in body["content"]
    assert "111p" not in body["content"]


def test_webhook_token_is_absent_from_pages_exports_and_logs(game, webhook_server, caplog):
    caplog.set_level(logging.INFO)
    paths_by_name = build_paths(game)
    webhook_server.queued_responses += [BAD_GATEWAY_RESPONSE, DROP]
    game.post(game.gm, "test_discord")
    send_due_messages()
    client = game.create_client(game.gm)
    for name, path in paths_by_name.items():
        assert TOKEN.encode() not in client.get(path).getvalue(), name
    response = game.post(game.gm, "discord", url=f"{WEBHOOK_URL}/slack")
    assert response.status_code == 422
    exporter.write_campaign(game.campaign_id, file := io.BytesIO())
    rows = {name: rows for name, rows in dump_database().items() if name != "Webhook"}
    assert TOKEN not in f"{response.text} {file.getvalue()} {rows} {caplog.text}"
    assert not admin.site.is_registered(Webhook)
    assert TOKEN not in RedactingFormatter().format(logging.makeLogRecord({"msg": WEBHOOK_URL}))


def test_connection_test_reports_its_result_to_the_gm(game, webhook_server, clock):
    webhook_server.queued_responses.append(BAD_GATEWAY_RESPONSE)
    game.post(game.gm, "test_discord")
    assert webhook_server.requests == []
    send_due_messages()
    assert "error 502" in game.get_text(game.gm, "discord")
    assert "The test has not arrived" in game.get_text(game.gm, "bridge")
    clock.advance(1)
    send_due_messages()
    assert webhook_server.messages == [
        "Firefly Ledger test: this channel will hear from Second Wind."
    ]
    assert "Last delivered" in game.get_text(game.gm, "discord")
    assert "The test reached Discord" in game.get_text(game.gm, "bridge")
    assert "test reached" not in game.get_text(game.player, "bridge")


def test_empty_or_unchanged_url_keeps_the_backlog(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=222)
    game.post(game.gm, "discord", url="", sends="books")
    game.post(game.gm, "discord", url=WEBHOOK_URL)
    assert Webhook.objects.get().books_only
    send_due_messages()
    assert "222p" in webhook_server.text


def test_new_url_discards_the_backlog(game, webhook_server):
    game.post(game.gm, "test_discord")
    cash.book_entry(game.gm, kind="reward", amount=222)
    game.post(game.gm, "discord", url=f"{WEBHOOK_URL}2")
    send_due_messages()
    assert webhook_server.requests == []


def test_webhook_actions_are_rejected_without_a_url(game):
    for name in ("discord", "test_discord", "disconnect_discord"):
        assert get_rejection_code(game.post(game.gm, name)) == "discord_not_connected"


def test_disconnect_deletes_webhook_and_queue_and_cannot_be_undone(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=222)
    game.post(game.gm, "test_discord")
    game.post(game.gm, "disconnect_discord")
    undo.undo_action(game.gm)
    send_due_messages()
    assert webhook_server.requests == []
    assert not Webhook.objects.exists()
    assert not Outgoing.objects.exists()


def test_archived_campaign_can_disconnect(game, webhook_server):
    campaigns.set_archived(game.gm, archived=True)
    game.post(game.gm, "disconnect_discord")
    assert not Webhook.objects.exists()
