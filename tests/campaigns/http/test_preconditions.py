import json

import pytest

from campaigns.actions import business, campaigns, corrections, jobs, secrets
from campaigns.actions.corrections import Reason
from campaigns.models import Note
from tests.game import dump_database
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


def assert_precondition_failed(game, url, form, change):
    client = game.create_client(game.gm)
    before = dump_database()
    response = client.post(url, form)
    assert response.status_code == 422
    assert_rejected(response, "precondition_failed", change)
    assert dump_database() == before


def test_course_is_rejected_after_ship_moved(game):
    form = parse_form_data(
        game.get_html(game.gm, "fly", world=game.get_world("Boros").pk), "course"
    )
    game.fly_to("Ariel")
    assert_rejected(
        game.post(game.gm, "fly", **form), "precondition_failed", "at Persephone → at Ariel"
    )
    assert game.crew.world.name == "Ariel"


def test_changed_terms_are_reported_and_input_is_preserved(game):
    job = game.write_job()
    form = parse_form_data(game.get_html(game.player, "job", job), "terms") | {
        "title": "Mine",
        "do": "accept",
    }
    jobs.set_terms(game.gm, job_id=job, terms={"smuggled": True})
    response = game.post(game.player, "job", job, **form)
    assert_rejected(response, "precondition_failed", "no papers: no → yes")
    rerendered_form = parse_form_data(response.text, "terms")
    assert (rerendered_form["title"], rerendered_form["smuggled"], game.state.jobs_aboard) == (
        "Mine",
        "on",
        [],
    )
    game.post(game.player, "job", job, do="accept", **rerendered_form)
    assert [(job.title, job.smuggled) for job in game.state.jobs_aboard] == [("Mine", True)]


def test_stale_preview_is_rejected_once(game):
    game.set_crew(die="d10")
    form = parse_form_data(game.get_html(game.player, "choose", "upgrade"), "form") | {
        "story": "Coil"
    }
    business.spend_steps(game.gm, spend_key="astrogation")
    response = game.post(game.player, "choose", "upgrade", **form)
    assert_rejected(response, "precondition_failed", "The Business die: d10 → d8")
    game.post(game.player, "choose", "upgrade", **parse_form_data(response.text, "form"))
    assert game.state.ship.upgrades == ["Coil"]


@pytest.mark.parametrize("subject", ["prepared", "job", "note"])
def test_rejection_reveals_no_secret_to_player(game, subject):
    pk = game.write_job(title="XYZZY", offer_now=False)
    secrets.write_note(game.gm, text="XYZZY")
    pk = Note.objects.get().pk if subject == "note" else pk
    preconditions = json.dumps({f"{subject}:{pk}": {"What it is": "?", "The note": "?"}})
    assert "XYZZY" not in game.post(game.player, "cabins", shown=preconditions).text
    assert ("XYZZY" in game.post(game.gm, "cabins", shown=preconditions).text) == (subject != "job")


@pytest.mark.parametrize(
    ("choice", "values", "change"),
    [
        ("legitimate", {"loan_boost": "strict"}, "A loan's boost:"),
        ("nefarious", {"loan_failure": "whole_term"}, "Failing with a loan:"),
        ("cargo_hold", {"hold_stake": "returned"}, "The hold's stake:"),
    ],
)
def test_loan_or_spend_is_rejected_after_switch_changed(game, choice, values, change):
    form = parse_form_data(game.get_html(game.gm, "choose", choice), "form")
    campaigns.change_settings(game.gm, values=values)
    assert_precondition_failed(game, game.build_url("choose", choice), form, change)


def test_departure_is_rejected_after_travel_time_changed(game):
    form = parse_form_data(
        game.get_html(game.gm, "fly", world=game.get_world("Osiris").pk), "course"
    )
    campaigns.change_settings(game.gm, values={"weeks_within": 3})
    assert_precondition_failed(
        game, game.build_url("fly"), form | {"do": "depart"}, "Days to Osiris: 7 → 21"
    )


def test_offer_is_rejected_after_origin_tax_changed(game):
    url = game.build_url("accept", game.write_job())
    form = parse_form_data(game.get_html(game.gm, "bridge"), url.replace("/", "-"))
    origin = game.crew.world
    corrections.correct_row(game.gm, row=origin, values={"alliance": False}, reason=Reason("Free"))
    assert_precondition_failed(game, url, form, f"{origin}: Core, Alliance → Core, no tax")
