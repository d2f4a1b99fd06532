"""Configures a crew's webhook and enqueues messages. `campaigns.discord.sender` sends them."""

from collections.abc import Sequence

from campaigns.discord import markup
from campaigns.discord.address import WebhookAddress
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Outgoing, Topic, Webhook
from rules.errors import ActionRejectedError

MAX_QUEUED_MESSAGES = 200


def _get_locked_webhook(action: Action) -> Webhook | None:
    # The lock stops the sender from disabling the webhook or filling its queue concurrently.
    return Webhook.objects.select_for_update().filter(crew=action.crew).first()


def _require_active_webhook(action: Action) -> Webhook:
    if (webhook := _get_locked_webhook(action)) and webhook.address:
        return webhook
    raise ActionRejectedError(
        "No Discord channel is connected. Paste a webhook's URL first.",
        code="discord_not_connected",
    )


def connect_webhook(
    access: CrewAccess, *, address: WebhookAddress | None, books_only: bool = False
) -> None:
    """Create or update the crew's webhook. If `address` is None, keep the saved address."""
    with begin_action(access) as action:
        action.require_gm("connect Discord")
        saved_webhook, crew_webhooks = (
            _get_locked_webhook(action),
            Webhook.objects.filter(crew=action.crew),
        )
        scope_text = "What changes the books" if books_only else "All public play"
        text = f"{scope_text} now goes to Discord."
        if address and not (
            saved_webhook and WebhookAddress(saved_webhook.address, saved_webhook.thread) == address
        ):
            crew_webhooks.delete()
            Webhook.objects.create(
                crew=action.crew,
                owner=access.member.user,
                address=address.path,
                thread=address.thread,
                books_only=books_only,
                read_revision=action.log_event(Topic.TABLE, text, undoable=False).revision,
            )
            return
        if address:
            # Pasting the saved URL again transfers ownership, and keeps the queue.
            crew_webhooks.update(owner=access.member.user)
        if _require_active_webhook(action).books_only != books_only:
            crew_webhooks.update(books_only=books_only)
            action.log_event(Topic.TABLE, text, undoable=False)


def disconnect_webhook(access: CrewAccess) -> None:
    with begin_action(access, allow_archived=True) as action:
        action.require_gm("disconnect Discord")
        webhook = _get_locked_webhook(action)
        if webhook is None:
            raise ActionRejectedError(
                "No Discord channel is connected.", code="discord_not_connected"
            )
        webhook.delete()
        action.log_event(Topic.TABLE, "Play no longer goes to Discord.", undoable=False)


def _enqueue_messages(
    action: Action, messages: Sequence[str], kind: Outgoing.MessageKind, description: str
) -> None:
    action.require_gm("post to Discord")
    webhook = _require_active_webhook(action)
    queued_count = webhook.queue.exclude(kind=Outgoing.MessageKind.PLAY).count()
    if queued_count >= MAX_QUEUED_MESSAGES:
        raise ActionRejectedError(
            f"{queued_count} messages are waiting for Discord, "
            f"and the limit is {MAX_QUEUED_MESSAGES}. Try again when they have gone.",
            code="discord_queue_full",
        )
    revision = action.campaign.public_revision
    Outgoing.objects.bulk_create(
        Outgoing(webhook=webhook, revision=revision, kind=kind, text=text) for text in messages
    )
    action.log_event(Topic.TABLE, f"{description} is on its way to Discord.", secret=True)


def enqueue_test_message(access: CrewAccess) -> None:
    with begin_action(access) as action:
        text = f"Firefly Ledger test: this channel will hear from {action.state.ship}."
        _enqueue_messages(action, markup.split_text(text), Outgoing.MessageKind.TEST, "A test")


def enqueue_messages(access: CrewAccess, *, messages: Sequence[str], description: str) -> None:
    """Enqueue escaped `messages`, each within Discord's length limit, and log `description`."""
    with begin_action(access) as action:
        _enqueue_messages(action, messages, Outgoing.MessageKind.PREPARED, description)
