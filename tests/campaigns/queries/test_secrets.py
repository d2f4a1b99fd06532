import re

from campaigns.actions import prepared_jobs, secrets, undo
from campaigns.models import Job


def test_waiting_job_and_its_secret_are_visible_only_to_gm(game):
    boros = game.get_world("Boros")

    def get_player_pages():
        pages = [
            game.get_html(game.player, "fly", world=boros.pk),
            game.get_html(game.player, "bridge"),
        ]
        return [re.sub(r'name="(key|csrfmiddlewaretoken)" value="\w+"', "", page) for page in pages]

    game.fly_to("Boros")
    before = get_player_pages()
    job = game.write_job(
        offer_now=False, title="Eels", pitch="Slippery", secret="Stolen", waits_at=boros
    )
    secrets.write_note(game.gm, text="A trap", world_id=boros.pk)
    assert get_player_pages() == before
    for page in (game.get_text(game.gm, "bridge"), game.get_text(game.gm, "fly", world=boros.pk)):
        assert "Your job waits here: Eels" in page
        assert "A trap" in page
    prepared_jobs.offer_job(game.gm, job_id=job)
    assert "Slippery" in get_player_pages()[1]
    assert not re.search(
        "Stolen|A trap", "".join(get_player_pages()) + game.get_html(game.player, "job", job)
    )
    undo.undo_action(game.gm)
    assert Job.objects.get(pk=job).waits_at_id == boros.pk
