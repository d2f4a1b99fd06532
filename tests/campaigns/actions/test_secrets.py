from campaigns.actions import free_rolls, prepared_jobs, secrets, undo
from campaigns.models import Contact, Note
from rules.dice import Check, Die
from tests.campaigns.helpers import SECRET_MARKER
from tests.rejections import raises_rejection


def test_discarding_public_note_does_not_log_its_text(game):
    game.accept_job(client="Tarn")
    secrets.write_contact_note(game.gm, contact_id=Contact.objects.get().pk, text="A spy")
    secrets.discard_note(game.gm, note_id=Note.objects.get().pk)
    assert not game.events.last().parsed_detail.lines


def test_secret_note_and_roll_can_be_revealed(game):
    job = game.accept_job()
    game.post(game.gm, "notes", about=f"job_id:{job}", text="She is a fugitive")
    assert "fugitive" in game.get_html(game.gm, "manifest")
    game.post(game.gm, "reveal_note", Note.objects.get().pk)
    assert "fugitive" in game.get_html(game.player, "manifest")
    free_rolls.roll_trait(game.gm, check=Check("Stealth", Die(8)), typed="72", secret=True)
    roll = game.events.last().action
    assert [game.post(game.gm, "reveal_roll", roll).status_code for _ in range(2)] == [302, 422]
    assert "Trait die d8: 7, kept" in game.get_html(game.player, "bridge")


def test_note_on_prepared_job_cannot_be_revealed(game):
    secrets.write_note(game.gm, text="Trap", job_id=game.write_job(offer_now=False))
    with raises_rejection("job_not_offered"):
        secrets.reveal_note(game.gm, note_id=Note.objects.get().pk)


def test_discarding_revealed_note_does_not_leak_prepared_job_title(game):
    job = game.write_job(offer_now=False)
    prepared_jobs.offer_job(game.gm, job_id=job)
    secrets.write_note(game.gm, text="Trap", job_id=job)
    secrets.reveal_note(game.gm, note_id=(note := Note.objects.get().pk))
    undo.undo_action(game.gm)
    prepared_jobs.save_job(game.gm, job_id=job, values={"title": SECRET_MARKER})
    secrets.discard_note(game.gm, note_id=note)
    assert SECRET_MARKER not in game.get_html(game.player, "history")
