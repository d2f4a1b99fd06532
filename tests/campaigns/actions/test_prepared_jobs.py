import re

from campaigns.actions import jobs, prepared_jobs
from campaigns.forms.trade import PreparedJobForm
from campaigns.models import Job, Note
from tests.campaigns.helpers import JOB_RELATIONS, build_form_data


def post_prepared_job(game, job_id, **edits):
    form = PreparedJobForm(
        None, Job.objects.select_related(*JOB_RELATIONS).get(pk=job_id), game.state.worlds
    )
    game.post(game.gm, "rewrite_job", job_id, **build_form_data(form, **edits))
    return Job.objects.select_related(*JOB_RELATIONS).get(pk=job_id)


def test_prepared_lot_can_be_edited(game):
    lot = game.write_job(kind="tons", to=None, offer_now=False)
    assert re.search(r'<option value="" selected>None', game.get_html(game.gm, "rewrite_job", lot))
    assert post_prepared_job(game, lot, title="Brick tea").title == "Brick tea"


def test_default_rate_follows_kind_and_card_shows_pay(game):
    job = game.write_job(to="Haven", quantity=4, weeks=None, offer_now=False)
    assert post_prepared_job(game, job, kind="second_class").rate == 30
    assert "4 passengers × 30p × 3 weeks 360p" in game.get_text(game.gm, "prepared")
    game.fly_to("Lilac")
    assert "4 passengers × 30p × 1 week 120p" in game.get_text(game.gm, "prepared")


def test_explicit_rate_persists_when_kind_changes(game):
    job = game.write_job(offer_now=False)
    assert post_prepared_job(game, job, kind="second_class", rate=8).rate == 8
    assert post_prepared_job(game, job, kind="steerage").rate == 8


def test_prepared_job_is_hidden_until_offered(game):
    form = {
        "kind": "salvage",
        "title": "Strongbox",
        "quantity": 1,
        "commission": "0%",
        "extra_tons": 5,
    }
    game.post(game.gm, "write_job", destination=game.get_world("Haven").pk, rate="1,200p", **form)
    job = Job.objects.get()
    assert "Strongbox" not in game.get_html(game.player, "bridge")
    assert game.create_client(game.player).get(game.build_url("job", job.pk)).status_code == 404
    game.fly_to("Boros")
    game.post(game.gm, "offer", job.pk)
    assert "1,200p" in game.get_html(game.player, "bridge")
    jobs.accept_offer(game.player, job_id=job.pk)
    assert (game.state.space.free_tons, game.state.jobs_aboard[0].origin.name) == (95, "Boros")


def test_default_weeks_are_computed_from_offering_world(game):
    job = game.write_job(to="Haven", weeks=None, offer_now=False)
    game.fly_to("Lilac")
    game.post(game.gm, "offer", job)
    assert game.state.offers[0].weeks == 1


def test_saving_job_updates_or_clears_its_secret(game):
    job = game.write_job(offer_now=False, secret="One")
    assert "One</textarea>" in game.get_html(game.gm, "rewrite_job", job)
    for text, expected in (("Two", ["Two"]), ("", [])):
        prepared_jobs.save_job(game.gm, job_id=job, values={"secret": text})
        assert [note.text for note in Note.objects.all()] == expected
