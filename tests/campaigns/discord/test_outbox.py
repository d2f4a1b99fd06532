import re

from campaigns.actions import calls, campaigns, cash, discord, free_rolls, secrets, undo
from campaigns.journal.access import CrewAccess
from tests.campaigns.discord.helpers import NOTICE_CHECK, send_due_messages
from tests.fake_discord import WEBHOOK_URL


def test_secret_is_not_sent_until_revealed(game, webhook_server):
    secrets.write_note(game.gm, text="The pumps are stolen")
    game.write_job(title="Unseen", offer_now=False)
    free_rolls.roll_trait(game.gm, check=NOTICE_CHECK, secret=True)
    game.write_job(secret="A trap")
    undo.undo_action(game.gm)
    send_due_messages()
    assert not re.search("stolen|Unseen|Notice|trap", webhook_server.text)
    secrets.reveal_note(game.gm, note_id=game.crew.notes.earliest("pk").pk)
    send_due_messages()
    assert "The pumps are stolen" in webhook_server.messages[-1]


def test_books_only_excludes_rolls_offers_and_their_undos(game, webhook_server, clock):
    game.post(game.gm, "discord", sends="books")
    free_rolls.roll_trait(game.gm, check=NOTICE_CHECK)
    game.write_job()
    undo.undo_action(game.gm)
    undo.redo_action(game.gm)
    calls.call_for_roll(game.gm, character_ids=[game.captain.pk], trait="Notice")
    send_due_messages()
    clock.advance(61)
    send_due_messages()
    assert webhook_server.messages == []
    cash.book_entry(game.gm, kind="reward", amount=50)
    undo.undo_action(game.gm)
    undo.redo_action(game.gm)
    game.accept_job(title="Valves", quantity=1)
    game.play_month_end("2/3")
    send_due_messages()
    for expected in ("Undone", "Redone", "Taken on", "test is settled"):
        assert expected in webhook_server.text
    assert "🎲" not in webhook_server.text


def test_backlog_is_batched_in_order_with_enqueued_messages(game, webhook_server):
    for amount in range(1, 251):
        cash.book_entry(game.gm, kind="reward", amount=amount)
        if amount == 230:
            discord.enqueue_messages(game.gm, messages=["1000p", "1001p"], description="A recap")
    send_due_messages()
    amounts = [int(amount) for amount in re.findall(r"(\d+)p", webhook_server.text)]
    assert amounts == [*range(1, 231), 1000, 1001, *range(231, 251)]
    assert len(webhook_server.messages) <= len(webhook_server.text) // 1900 + 1


def test_pending_roll_sends_one_reminder_after_a_minute(game, webhook_server, clock):
    game.start_procedure("month_end", "3/4")
    for seconds, expected_count in ((0, 0), (59, 0), (1, 1), (600, 1)):
        clock.advance(seconds)
        cash.book_entry(game.gm, kind="reward", amount=5)
        send_due_messages()
        assert webhook_server.text.count("Waiting for Flint to roll") == expected_count
    game.roll_dice("2/3")
    send_due_messages()
    clock.advance(60)
    send_due_messages()
    assert "Waiting for Flint to keep" in webhook_server.messages[-1]


def test_call_reminder_is_sent_only_while_pending_for_a_player(game, webhook_server, clock):
    character_ids = [character.pk for character in game.state.characters]
    for trait in ("Notice", "Stealth"):
        calls.call_for_roll(game.gm, character_ids=character_ids, trait=trait)
    send_due_messages()
    clock.advance(60)
    calls.withdraw_call(game.gm, call_id=game.state.calls[0].pk)
    send_due_messages()
    assert re.findall("⏳.*", webhook_server.text) == ["⏳ Waiting for Flint to roll: Stealth."]


def test_crews_send_their_own_events_and_campaign_events_are_sent_once(game, webhook_server):
    crew = campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Skiff", "Reed"))
    other_access = CrewAccess(game.gm.member, crew.pk)
    cash.book_entry(other_access, kind="reward", amount=111)
    game.create_client(other_access).post(
        f"/crew/{crew.pk}/settings/discord/", {"url": WEBHOOK_URL}
    )
    cash.book_entry(other_access, kind="reward", amount=222)
    campaigns.change_settings(game.gm, values={"helpers": 2})
    send_due_messages()
    assert "111p" not in webhook_server.text
    assert re.search(r"\*\*Skiff\*\*\n.*222p", webhook_server.text)
    assert webhook_server.text.count("settings change") == 1
