import re

from campaigns.actions import cash, free_rolls, jobs, secrets, undo
from tests.campaigns.discord.helpers import NOTICE_CHECK, send_due_messages


def test_roll_includes_dice_and_modifiers(game, webhook_server):
    free_rolls.roll_trait(
        game.player, check=NOTICE_CHECK, character_id=game.captain.pk, typed=["8+3", "4"]
    )
    send_due_messages()
    summary, *details = webhook_server.text.splitlines()
    assert summary == f"🎲 {game.events.last().text}"
    assert details == [
        "> d8: 8+3 (aced), Wild d6: 4 → 11 +2 = 13 · physical dice",
        "> With +2 Alertness",
    ]


def test_offers_receipts_and_month_ends_include_details(game, webhook_server):
    game.accept_job()
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    game.play_month_end("2/3")
    send_due_messages()
    for expected in ("An offer", "> Take-home: ", "test is settled", "> Business die: "):
        assert expected in webhook_server.text


def test_undo_and_redo_are_labelled(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=50)
    undo.undo_action(game.gm)
    undo.redo_action(game.gm)
    send_due_messages()
    assert re.fullmatch("• .*50p.*\n↩️ Undone: .*50p.*\n↪️ Redone: .*50p.*", webhook_server.text)


def test_user_text_is_escaped_and_mentions_are_disabled(game, webhook_server):
    cash.book_entry(game.gm, kind="reward", amount=5, why="@everyone <@1> **x** [a](b)\n# big")
    send_due_messages()
    ((_, _, body),) = webhook_server.requests
    assert body["allowed_mentions"] == {"parse": []}
    assert body["content"].endswith(
        "@\u200beveryone \\<@\u200b1\\> \\*\\*x\\*\\* \\[a\\](b) \\# big"
    )


def test_long_event_is_split_without_loss(game, webhook_server):
    secrets.write_note(game.gm, text="*" * 1000 + "🚀" * 1000)
    secrets.reveal_note(game.gm, note_id=game.crew.notes.get().pk)
    send_due_messages()
    assert len(webhook_server.requests) == len(webhook_server.messages) > 1
    assert (webhook_server.text.count("\\*"), webhook_server.text.count("🚀")) == (1000, 1000)
