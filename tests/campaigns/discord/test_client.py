import re
import tomllib

import urllib3

from campaigns.discord import client
from tests.campaigns.discord.helpers import (
    assert_retry_delay,
    book_rewards,
    list_sent_amounts,
    send_due_messages,
)
from tests.fake_discord import HANG, FakeDiscordServer
from tests.servers import ROOT


def test_read_timeout_is_retried(game, webhook_server, clock, monkeypatch):
    webhook_server.queued_responses.append(HANG)
    book_rewards(game, 1)
    with monkeypatch.context() as patch:
        patch.setattr(client, "TIMEOUT", urllib3.Timeout(connect=30, read=0.05))
        send_due_messages()
    webhook_server.wait_for(lambda: webhook_server.requests)
    assert "did not answer" in game.get_text(game.gm, "discord")
    assert_retry_delay(webhook_server, clock, 1)
    assert list_sent_amounts(webhook_server) == [1]


def test_connection_failure_is_retried(game, webhook_server, clock):
    webhook_server.__exit__()
    book_rewards(game, 1, 2)
    send_due_messages()
    assert "could not be reached" in game.get_text(game.gm, "discord")
    with FakeDiscordServer(webhook_server.server_port) as restarted_server:
        assert_retry_delay(restarted_server, clock, 1)
    assert list_sent_amounts(restarted_server) == [1, 2]


def test_redirect_is_not_followed(game, webhook_server):
    webhook_server.queued_responses.append(
        (307, {}, {"Location": f"{webhook_server.url}/elsewhere"})
    )
    book_rewards(game, 1)
    send_due_messages()
    assert len(webhook_server.requests) == 1


def test_cloudflare_block_is_retried(game, webhook_server, clock):
    webhook_server.queued_responses.append(
        (403, {"message": "internal network error", "code": 40333}, {})
    )
    book_rewards(game, 1, 2)
    send_due_messages()
    assert "Cloudflare blocked" in game.get_text(game.gm, "discord")
    assert_retry_delay(webhook_server, clock, 1)
    assert list_sent_amounts(webhook_server) == [1, 2]


def test_user_agent_has_discords_format_and_the_project_version(game, webhook_server):
    book_rewards(game, 1)
    send_due_messages()
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert re.fullmatch(
        rf"DiscordBot \(https://\S+, {re.escape(version)}\)", webhook_server.user_agent
    )
