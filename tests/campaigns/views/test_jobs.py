from campaigns.actions import jobs, worlds
from tests.campaigns.helpers import roll_freight_offer
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected, get_rejection_code


def test_job_page_offers_salvage_recovery_at_destination(game):
    job = game.accept_job(kind="salvage", quantity=1)
    assert "Recover the salvage" not in game.get_text(game.player, "job", job)
    game.fly_to("Osiris")
    game.set_crew(under_search=False)
    assert "Recover the salvage" in game.get_text(game.player, "job", job)


def test_terms_form_saves_displayed_values_or_reports_rejection(game):
    job = roll_freight_offer(game)
    jobs.set_terms(
        game.gm, job_id=job.pk, terms={"destination": game.get_world("Haven"), "weeks": 5}
    )
    form = parse_form_data(game.get_html(game.gm, "job", job.pk), "terms") | {"title": "Goats"}
    del form["shown"], form["key"]
    form["destination"] = game.get_world("Lilac").pk
    game.post(game.gm, "job", job.pk, **form)
    assert (game.state.offers[0].destination.name, game.state.offers[0].weeks) == ("Lilac", 5)
    response = game.post(game.gm, "job", job.pk, **form | {"quantity": 9})
    assert get_rejection_code(response) == "partial_quantity_requires_accept"
    worlds.save_world(game.gm, world_id=game.get_world("Muir").pk, values={"retired": True})
    assert "Muir" not in game.get_html(game.gm, "job", job.pk)
    preconditions = parse_form_data(game.get_html(game.gm, "job", job.pk), "terms")["shown"]
    jobs.accept_offer(game.gm, job_id=job.pk)
    stale_response = game.post(
        game.player, "job", job.pk, **form | {"smuggled": "on", "shown": preconditions}
    )
    assert_rejected(stale_response, "precondition_failed", "Offered → Aboard")
