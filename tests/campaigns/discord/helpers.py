import re

from campaigns.actions import cash
from campaigns.discord import sender
from rules.dice import Check, Die, Modifier

NOTICE_CHECK = Check("Notice", Die(8), (Modifier("Alertness", 2),))


def send_due_messages():
    """Run the sender until no webhook is due."""
    for _ in range(500):
        webhook_ids = list(sender.get_due_webhooks().values_list("pk", flat=True))
        if not webhook_ids:
            return
        for webhook_id in webhook_ids:
            sender.send_next_batch(webhook_id)
    raise AssertionError("Webhooks are still due after 500 iterations.")


def book_rewards(game, *amounts):
    for amount in amounts:
        cash.book_entry(game.gm, kind="reward", amount=amount)


def list_sent_amounts(webhook_server):
    return [int(amount) for amount in re.findall(r"(\d+)p", webhook_server.text)]


def assert_retry_delay(webhook_server, clock, seconds):
    request_count = len(webhook_server.requests)
    clock.advance(seconds - 0.01)
    send_due_messages()
    assert len(webhook_server.requests) == request_count
    clock.advance(0.01)
    send_due_messages()
    assert len(webhook_server.requests) == request_count + 1
