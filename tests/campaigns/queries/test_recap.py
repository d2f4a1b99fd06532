from campaigns.actions import (
    business,
    cash,
    contacts,
    free_rolls,
    jobs,
    nights,
    secrets,
    undo,
    voyages,
)
from campaigns.models import Contact, Note
from campaigns.procedures.amendments import Reroll
from tests.campaigns.helpers import get_recap_messages, roll_for_captain


def test_recap_omits_discarded_notes_and_contact_edits(game):
    game.accept_job(client="Tarn")
    tarn = Contact.objects.get().pk
    for text in ("Likes plums", "Meant to be secret"):
        secrets.write_contact_note(game.gm, contact_id=tarn, text=text)
    secrets.discard_note(game.gm, note_id=Note.objects.latest("pk").pk)
    contacts.edit_contact(game.gm, contact_id=tarn, values={"retired": True})
    contacts.record_favour(game.player, contact_id=tarn, crew_owes=True, what="Bail")
    page = game.get_html(game.player, "recap")
    assert all(text in page for text in ("Likes plums", "owes Tarn: Bail"))
    assert not any(text in page for text in ("Meant to be secret", "is edited"))


def test_night_recap_covers_travel_money_rolls_and_paragraphs(game):
    job = game.accept_job(commission=0, rate=10)
    game.fly_to("Ariel")
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.player, job_id=job)
    earned = game.crew.cash
    cash.book_entry(game.gm, kind="fuel", amount=-30)
    roll_for_captain(game, "6+6+2/1", "Shooting")
    roll_for_captain(game, "1/1", "Stealth")
    game.play_month_end("5/3")
    voyages.depart_port(game.gm, world_id=game.get_world("Boros").pk)
    nights.add_paragraph(game.player, number=1, text="We ran.")
    for recap_text in (game.get_text(game.player, "recap"), get_recap_messages(game)[0]):
        for sentence in (
            "to Osiris, by way of Ariel.",
            "The ship then set out for Boros.",
            "Delivered at Osiris",
            f"took in {earned:,}p",
            "paid out 30p (fuel).",
            f"{earned - 30:,}p better off",
            "Month 1's test is settled",
            "Best roll: Flint, Shooting, with 14",
            "Worst roll: Flint, Stealth, with 1 (critical failure)",
            "We ran.",
        ):
            assert sentence in recap_text
        assert "Taken on" not in recap_text
    assert "test is settled" in game.get_text(game.player, "recap", month=1)


def test_recap_includes_loan_after_300_free_rolls(game):
    business.take_loan(game.gm, lender="nefarious")
    for _ in range(300):
        roll_for_captain(game, "3/2")
    assert "loan is signed" in game.get_text(game.player, "recap")


def test_undone_action_is_excluded_until_redone(game):
    cash.book_entry(game.gm, kind="reward", amount=5, why="Last week")
    game.pass_hours(168)
    cash.book_entry(game.gm, kind="reward", amount=70, why="A slip")
    undo.undo_action(game.gm)
    assert "Last week" in get_recap_messages(game)[0]
    assert "Nothing to report" in game.get_text(game.player, "night", 2)
    undo.redo_action(game.gm)
    assert "took in 70p" in get_recap_messages(game)[0]


def test_undo_of_earlier_night_is_not_reported_as_expense(game):
    cash.book_entry(game.gm, kind="reward", amount=70)
    game.pass_hours(168)
    undo.undo_action(game.gm)
    cash.book_entry(game.gm, kind="reward", amount=5)
    assert "70p" not in get_recap_messages(game)[0]


def test_rerolled_roll_counts_once_and_secret_roll_is_excluded(game):
    cash.book_entry(game.gm, kind="reward", amount=5)
    roll_for_captain(game, "2/1")
    reroll = Reroll(free=False, typed_faces=["5", "1"])
    free_rolls.amend_free_roll(game.gm, revision=game.events.last().revision, amendment=reroll)
    roll_for_captain(game, "6+6+5/1", secret=True)
    secrets.write_note(game.gm, text="Hush")
    cash.book_entry(game.gm, kind="reward", amount=5)
    assert "The only roll: Flint, Notice, with 5" in get_recap_messages(game)[0]
    assert "Hush" not in game.get_html(game.gm, "recap")
