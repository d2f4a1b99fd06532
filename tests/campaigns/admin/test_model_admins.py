"""The ModelAdmin classes in campaigns/admin/__init__.py."""

import pytest
from django.urls import reverse

from campaigns.actions import jobs, sheets
from campaigns.models import Job
from tests.campaigns.helpers import (
    STAT_BLOCK,
    build_change_url,
    get_initial_form_data,
    post_admin_correction,
)
from tests.game import dump_database
from tests.html_forms import parse_form_data
from tests.rejections import get_rejection_code


def test_paid_job_terms_and_cash_are_not_editable(populated_game):
    populated_game.fly_to("Osiris")
    jobs.deliver_jobs(populated_game.gm)
    response = post_admin_correction(populated_game, Job.objects.get(), quantity=1, status="aboard")
    assert get_rejection_code(response) == "job_paid"
    post_admin_correction(populated_game, Job.objects.get(), title="Bilge pumps")
    post_admin_correction(populated_game, populated_game.crew, name="Rich", cash=9999)
    job = Job.objects.get()
    assert (job.title, job.quantity, job.status) == ("Bilge pumps", 60, "delivered")
    assert (populated_game.crew.name, populated_game.crew.cash) == ("Rich", 532)


def test_correcting_crew_world_closes_offers(game):
    game.write_job(to="Osiris")
    post_admin_correction(game, game.crew, world=game.get_world("Osiris").pk)
    assert (game.crew.world.name, game.state.offers) == ("Osiris", [])


def test_disabled_economy_is_hidden(game):
    game.set_campaign(economy="business")
    client = game.create_client(game.gm)
    assert "Cargo lots" not in client.get(reverse("admin:index")).text
    assert "world" not in get_initial_form_data(client, game.crew)
    assert post_admin_correction(game, game.crew, die="d8").status_code == 302


@pytest.mark.parametrize("edits", [{"rate": 77}, {"rate": 77, "title": "Valves"}])
def test_editing_terms_of_concurrently_delivered_job_is_rejected(game, edits):
    job, client = Job.objects.get(pk=game.accept_job()), game.create_client(game.gm)
    game.fly_to("Osiris")
    form = parse_form_data(client.get(build_change_url(job)).text, "job_form")
    jobs.deliver_jobs(game.player)
    before = dump_database()
    response = client.post(build_change_url(job), form | {"reason": "A slip", **edits})
    assert get_rejection_code(response) == "job_paid"
    assert parse_form_data(response.text, "job_form")["rate"] == "77"
    assert dump_database() == before


def test_renaming_concurrently_delivered_job_preserves_status(game):
    job, client = Job.objects.get(pk=game.accept_job()), game.create_client(game.gm)
    game.fly_to("Osiris")
    form = parse_form_data(client.get(build_change_url(job)).text, "job_form")
    jobs.deliver_jobs(game.player)
    client.post(build_change_url(job), form | {"reason": "A slip", "title": "Valves"})
    assert Job.objects.values_list("title", "status").get() == ("Valves", "delivered")


def test_character_form_does_not_edit_sheet_lists(game):
    sheets.apply_stat_block(game.player, character_id=game.captain.pk, text=STAT_BLOCK)
    client, edges = game.create_client(game.gm), game.captain.edges
    path = reverse("admin:campaigns_character_change", args=[game.captain.pk])
    page = client.get(path).text
    assert game.build_url("edit_character", game.captain.pk) in page
    client.post(
        path,
        parse_form_data(page, "character_form") | {"wounds": 2, "reason": "Shot", "edges": "7"},
    )
    assert (game.captain.wounds, game.captain.edges) == (2, edges)
