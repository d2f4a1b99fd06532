from datetime import timedelta

import pytest
from django.utils import timezone

from tests.fake_discord import WEBHOOK_URL, FakeDiscordServer


@pytest.fixture
def discord_server(settings):
    with FakeDiscordServer() as server:
        settings.DISCORD_URL = server.url
        yield server


class FakeClock:
    def __init__(self):
        self.now = timezone.now() + timedelta(hours=1)

    def advance(self, seconds):
        self.now += timedelta(seconds=seconds)


@pytest.fixture
def clock(monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.fixture
def webhook_server(game, discord_server, clock):
    """The fake server, after the GM has connected a webhook to it."""
    assert game.post(game.gm, "discord", url=WEBHOOK_URL).status_code == 302
    return discord_server
