"""No response to a player contains or reflects a GM secret."""

import pytest

from campaigns.actions import business, free_rolls, prepared_jobs, secrets
from campaigns.models import Job, Note
from campaigns.procedures.amendments import Reroll
from rules.dice import Check, Die, Modifier
from tests.campaigns.helpers import SECRET_MARKER, post_admin_correction
from tests.url_table import build_paths


def create_secrets(game):
    gm, state = game.gm, game.state
    for subject in ({}, {"job_id": state.jobs_aboard[0].pk}, {"loan_id": state.loans[0].pk}):
        secrets.write_note(gm, text=f"{SECRET_MARKER} note", **subject)
    note = Note.objects.latest("pk").pk
    secrets.edit_note(gm, note_id=note, text=f"{SECRET_MARKER} again")
    prepared_job_id = game.write_job(title=SECRET_MARKER, client=SECRET_MARKER, offer_now=False)
    secrets.write_note(gm, text=SECRET_MARKER, job_id=prepared_job_id)
    post_admin_correction(
        game, Job.objects.get(pk=prepared_job_id), title=f"{SECRET_MARKER} 2", reason=SECRET_MARKER
    )
    prepared_jobs.discard_job(gm, job_id=game.write_job(title=SECRET_MARKER, offer_now=False))
    check = Check(SECRET_MARKER, Die(8), (Modifier(SECRET_MARKER, 1),))
    free_rolls.roll_trait(gm, check=check, character_id=game.captain.pk, typed="23", secret=True)
    free_rolls.amend_free_roll(
        gm, revision=game.events.last().revision, amendment=Reroll(typed_faces="45")
    )
    return prepared_job_id


def fetch_all_pages(game, client, urls):
    urls = [*urls, *(game.build_url("event", event.revision) for event in game.events)]
    urls += [game.build_url("job", job.pk) for job in Job._base_manager.all()]
    for url in urls:
        for query in ({}, {"q": SECRET_MARKER.lower()[1:]}, {"topic": "roll"}):
            yield url, client.get(url, query).getvalue().decode()
        yield url, client.get(url, headers={"Live-After": "0"}).getvalue().decode()


@pytest.mark.parametrize("viewer", ["player", "gm as player"])
def test_no_response_to_player_contains_secret(game, viewer):
    urls = build_paths(game).values()
    create_secrets(game)
    post_admin_correction(game, game.state.jobs_aboard[0], quantity=5)
    gm = game.create_client(game.gm)
    assert (
        sum(
            SECRET_MARKER in page
            for _, page in fetch_all_pages(game, gm, [game.build_url("bridge")])
        )
        > 9
    )
    client = game.create_client(game.player)
    if viewer == "gm as player":
        client, urls = gm, [url for url in urls if url.startswith("/crew/")]
        client.post(game.build_url("view_as_player"), {"on": "on"})
    assert [url for url, page in fetch_all_pages(game, client, urls) if SECRET_MARKER in page] == []


def test_secret_changes_neither_player_page_nor_bennies(game):
    game.accept_job()
    business.take_loan(game.gm, lender="legitimate")
    headers = {"Live-After": str(game.events.last().revision)}
    create_secrets(game)
    assert (
        game.create_client(game.player).get(game.build_url("bridge"), headers=headers).status_code
        == 204
    )
    assert (
        game.create_client(game.gm).get(game.build_url("bridge"), headers=headers).status_code
        == 200
    )
    assert game.captain.bennies == 3
    response = game.post(game.player, "reroll", game.events.last().revision)
    assert response.text == game.post(game.player, "reroll", 9999).text
