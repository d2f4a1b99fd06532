from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from campaigns.actions import campaigns, discord
from campaigns.discord import client, sender
from campaigns.models import Outgoing, Webhook
from tests.campaigns.discord.helpers import (
    assert_retry_delay,
    book_rewards,
    list_sent_amounts,
    send_due_messages,
)
from tests.fake_discord import (
    BAD_GATEWAY_RESPONSE,
    DROP,
    HANG,
    TOKEN,
    UNKNOWN_WEBHOOK_RESPONSE,
    WEBHOOK_URL,
    FakeDiscordServer,
    build_rate_limit_response,
)
from tests.servers import Server


def get_rejection_notices(game):
    events = game.events.filter(secret=True, text__startswith="Discord refused")
    return list(events.values_list("text", flat=True))


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (build_rate_limit_response(2.5, retry_after_header=3), 2.5),
        (build_rate_limit_response(400), 400),
        ((429, "<html>Slow down</html>", {"Retry-After": 90}), 90),
        (build_rate_limit_response("nan"), 1),
    ],
)
def test_rate_limit_delays_the_retry(game, webhook_server, clock, response, seconds):
    webhook_server.queued_responses.append(response)
    book_rewards(game, 1)
    send_due_messages()
    book_rewards(game, 2)
    assert_retry_delay(webhook_server, clock, seconds)
    assert list_sent_amounts(webhook_server) == [1, 2]


def test_exhausted_rate_limit_bucket_delays_the_next_request(game, webhook_server, clock):
    webhook_server.rate_limit_headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 1.5}
    book_rewards(game, 1)
    send_due_messages()
    book_rewards(game, 2)
    assert_retry_delay(webhook_server, clock, 1.5)


def test_failures_back_off_to_five_minutes_without_losing_messages(game, webhook_server, clock):
    webhook_server.queued_responses += [
        BAD_GATEWAY_RESPONSE,
        DROP,
        (403, "<html>Blocked</html>", {}),
    ] * 4
    book_rewards(game, 1, 2)
    send_due_messages()
    for seconds in (1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 300):
        assert_retry_delay(webhook_server, clock, seconds)
    assert list_sent_amounts(webhook_server) == [1, 2]
    assert Webhook.objects.get().trouble == ""


@pytest.mark.parametrize(
    "response", [UNKNOWN_WEBHOOK_RESPONSE, (401, {"code": 50027}, {}), (400, {"code": 220001}, {})]
)
def test_permanent_error_stops_the_webhook_and_notifies_the_gm(
    game, webhook_server, clock, response
):
    webhook_server.queued_responses.append(response)
    book_rewards(game, 1)
    send_due_messages()
    book_rewards(game, 2)
    clock.advance(3600)
    send_due_messages()
    assert len(webhook_server.requests) == 1
    assert not Outgoing.objects.exists()
    assert "Sending to Discord has stopped. See why" in game.get_text(game.gm, "bridge")
    assert "has stopped" not in game.get_text(game.player, "bridge")
    assert "to start again" in game.get_text(game.gm, "discord")
    game.post(game.gm, "discord", url=WEBHOOK_URL)
    book_rewards(game, 3)
    send_due_messages()
    assert list_sent_amounts(webhook_server) == [3]
    assert "See why" not in game.get_text(game.gm, "bridge")


@pytest.mark.parametrize("blocked_amounts", [[101], [117], [130], [105, 106, 129]])
def test_only_rejected_lines_are_dropped_and_reported_to_the_gm(
    game, webhook_server, blocked_amounts
):
    webhook_server.blocked_words = [f"{amount}p" for amount in blocked_amounts]
    book_rewards(game, *range(101, 131))
    send_due_messages()
    assert list_sent_amounts(webhook_server) == [
        amount for amount in range(101, 131) if amount not in blocked_amounts
    ]
    assert len(webhook_server.requests) <= 8 * len(blocked_amounts)
    for word, notice in zip(webhook_server.blocked_words, get_rejection_notices(game), strict=True):
        assert word in notice
        assert "blocked by automatic moderation" in notice
    assert "This line was left out" in game.get_text(game.gm, "bridge")


def test_recap_loses_only_its_rejected_line(game, webhook_server):
    webhook_server.blocked_words = ["gorram"]
    messages = ["# Night 1\n\nFirst\n\nA gorram \\*mess\\*\nThird", "Fourth"]
    discord.enqueue_messages(game.gm, messages=messages, description="The recap")
    send_due_messages()
    assert list(filter(None, webhook_server.text.splitlines())) == [
        "# Night 1",
        "First",
        "Third",
        "Fourth",
    ]
    (notice,) = get_rejection_notices(game)
    assert "“A gorram *mess*”" in notice


def test_rejected_heading_drops_no_line(game, webhook_server):
    campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Skiff", "Reed"))
    send_due_messages()
    webhook_server.blocked_words = ["**Second Wind**"]
    book_rewards(game, 1, 2, 3)
    send_due_messages()
    assert list_sent_amounts(webhook_server) == [1, 2, 3]
    assert get_rejection_notices(game) == []


def test_content_filter_403_keeps_the_webhook_and_its_reason_is_sanitized(game, webhook_server):
    webhook_server.queued_responses.append(
        (403, {"message": f"Harmful\0\n{TOKEN}{'x' * 999}", "code": 240000}, {})
    )
    for amount in (1, 2):
        book_rewards(game, amount)
        send_due_messages()
    assert list_sent_amounts(webhook_server) == [2]
    (notice,) = get_rejection_notices(game)
    assert "Harmful xxx" in notice
    assert len(notice) < 400


def test_expired_lease_is_acquired_by_another_sender(game, webhook_server, clock, monkeypatch):
    def raise_system_exit(*arguments):
        raise SystemExit

    book_rewards(game, 1)
    with monkeypatch.context() as patch:
        patch.setattr(client, "post_message", raise_system_exit)
        with pytest.raises(SystemExit):
            send_due_messages()
    assert_retry_delay(webhook_server, clock, sender.LEASE_DURATION.total_seconds())
    assert list_sent_amounts(webhook_server) == [1]


@pytest.mark.django_db(transaction=True)
def test_concurrent_senders_deliver_each_message_once_and_in_order(game, webhook_server):
    webhook_id = Webhook.objects.get().pk

    def run_sender():
        try:
            sender.send_next_batch(webhook_id)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        futures = []
        for amount in range(1, 31):
            book_rewards(game, amount)
            futures += [pool.submit(run_sender) for _ in range(4)]
        for future in futures:
            future.result()
    send_due_messages()
    assert list_sent_amounts(webhook_server) == [*range(1, 31)]


def test_server_handles_actions_while_discord_hangs_and_delivers_afterwards(tmp_path, database_url):
    workers = ("--workers", "2") if database_url else ()
    with (
        FakeDiscordServer() as webhook_server,
        Server(
            tmp_path / "data",
            *workers,
            database_url=database_url,
            FIREFLY_DISCORD_URL=webhook_server.url,
        ) as server,
    ):
        gm = server.create_host()
        bridge = gm.create_campaign()
        webhook_server.queued_responses += [HANG, build_rate_limit_response(0.1)]
        gm.post(f"{bridge}settings/discord/", url=WEBHOOK_URL)
        for amount in (1, 2, 3):
            assert gm.post(f"{bridge}ledger/new/", kind="reward", amount=amount).status == 302
            webhook_server.wait_for(lambda: webhook_server.requests)
        webhook_server.released.set()
        webhook_server.wait_for(lambda: "3p" in webhook_server.text)
        assert list_sent_amounts(webhook_server) == [1, 2, 3]
        assert "Traceback" not in server.output
