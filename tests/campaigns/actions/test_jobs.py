import pytest

from campaigns.actions import cash, jobs, undo, voyages, worlds
from campaigns.models import World
from tests.campaigns.helpers import depart_for_world, post_terms, roll_freight_offer
from tests.html_forms import parse_form_data
from tests.rejections import get_rejection_code, raises_rejection


def test_only_gm_sets_weeks_of_rolled_offer(game):
    game.set_crew(lead_raises=0)
    game.start_procedure("roll_job", "1/1")
    game.roll_dice("3/4")
    (offer,) = game.state.offers
    assert "weeks" not in parse_form_data(game.get_html(game.player, "job", offer.pk), "terms")
    with raises_rejection("gm_required"):
        jobs.accept_offer(game.player, job_id=offer.pk, terms={"weeks": 10})
    jobs.accept_offer(game.gm, job_id=offer.pk, terms={"weeks": 10})
    assert game.state.jobs_aboard[0].weeks == 10


@pytest.mark.parametrize(("edits", "weeks"), [({}, 1), ({"weeks": 3}, 3)])
def test_default_weeks_follow_destination(game, edits, weeks):
    job = game.write_job(to="Haven", weeks=None)
    post_terms(game, game.gm, job, destination=game.get_world("Ariel").pk, **edits)
    assert (game.state.offers[0].destination.name, game.state.offers[0].weeks) == ("Ariel", weeks)


def test_terms_changed_on_accepting_are_logged(game):
    post_terms(game, game.gm, roll_freight_offer(game).pk, weeks=520, do="accept")
    assert "Weeks paid for: 3 → 520" in game.events.last().parsed_detail.lines


def test_tax_dodging_requires_taxed_route(game):
    game.fly_to("Boros")
    job, haven = game.accept_job(dodges_tax=True), game.get_world("Haven").pk
    response = post_terms(game, game.gm, job, destination=haven)
    assert get_rejection_code(response) == "no_tax_to_dodge"
    post_terms(game, game.gm, job, destination=haven, dodges_tax="")
    assert (game.state.jobs_aboard[0].destination_id, game.state.jobs_aboard[0].receipt.net) == (
        haven,
        320,
    )


def test_accepted_job_keeps_pay_when_world_leaves_alliance(game):
    game.fly_to("Boros")
    job = game.accept_job(dodges_tax=True)
    worlds.save_world(game.gm, world_id=game.get_world("Osiris").pk, values={"alliance": False})
    jobs.set_terms(game.gm, job_id=job, terms={"title": "Valves"})
    assert game.state.jobs_aboard[0].receipt.net == 640


def test_gm_chooses_any_destination_when_region_has_no_world(game):
    World.objects.filter(region="rim").update(retired=True)
    job, boros = roll_freight_offer(game).pk, game.get_world("Boros")
    page = game.get_html(game.player, "bridge")
    assert ("The GM chooses any world" in page, game.build_url("accept", job) in page) == (
        True,
        False,
    )
    with raises_rejection("gm_required"):
        jobs.set_terms(game.player, job_id=job, terms={"destination": boros})
    post_terms(game, game.gm, job, destination=boros.pk)
    post_terms(game, game.player, job, do="accept")
    assert (game.state.jobs_aboard[0].destination, game.state.jobs_aboard[0].weeks) == (boros, 2)


def test_rejection_names_free_space_or_destination(game):
    first = game.accept_job(to="Boros", quantity=60)
    with raises_rejection("hold_full", 40):
        game.accept_job(quantity=41)
    with raises_rejection("wrong_world", "Boros"):
        jobs.deliver_jobs(game.player, job_id=first)
    assert "Accept 40 tons" in game.get_html(game.player, "bridge")


def test_receipt_lists_every_line_and_links_rolls(game):
    cash.book_entry(game.gm, kind="fine", amount=-300)
    job = game.accept_job(quantity=80, commission=10, illegal=True)
    game.start_procedure("haggle_price", "5/2", job_id=job)
    game.keep_result()
    haggle = game.events.last().action
    game.fly_to("Osiris")
    game.post(game.player, "deliver_all")
    detail = game.events.last().parsed_detail
    lines = [
        (line.label, line.amount) for line in detail.receipt.earnings + detail.receipt.deductions
    ]
    assert lines == [
        ("80 tons × 8p × 1 week", 640),
        ("Illegal, ×2", 640),
        ("Haggled, +20%", 256),
        ("Commission, 10%", -154),
        ("Tax at Persephone, 5% of 1,382p", -69),
        ("Tax at Osiris, 5% of 1,382p", -69),
    ]
    assert (detail.lines, game.crew.cash) == (("300p goes to debt",), 944)
    assert game.build_url("event", haggle) in game.get_html(
        game.player, "event", game.events.last().revision
    )


def test_deliver_all_is_one_action(game):
    game.accept_job(quantity=10), game.accept_job(quantity=20), game.accept_job(to="Boros")
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.player)
    assert [job.destination.name for job in game.state.jobs_aboard] == ["Boros"]
    undo.undo_action(game.gm)
    assert (len(game.state.jobs_aboard), game.crew.cash) == (3, 0)


def test_player_edits_only_negotiable_terms(game):
    job, haven = roll_freight_offer(game), game.get_world("Haven")
    assert (job.destination.region, job.weeks) == ("rim", 3)
    with raises_rejection("gm_required"):
        jobs.accept_offer(game.player, job_id=job.pk, terms={"illegal": True})
    with raises_rejection("destination_outside_region", "Rim"):
        jobs.accept_offer(
            game.player, job_id=job.pk, terms={"destination": game.get_world("Boros")}
        )
    form = {"title": "Goats", "destination": haven.pk, "weeks": "", "smuggled": "on", "rate": 99}
    game.post(game.player, "job", job.pk, do="accept", quantity="20 tons", **form)
    (job,) = game.state.jobs_aboard
    assert (job.title, job.quantity, job.rate, job.weeks, job.smuggled) == ("Goats", 20, 8, 3, True)
    with raises_rejection("term_not_editable"):
        jobs.set_terms(game.gm, job_id=job.pk, terms={"smuggled": False})


def test_player_can_abandon_job_but_not_mark_it_seized(game):
    job = game.accept_job()
    assert game.post(game.player, "give_up", job, fate="seized").status_code == 422
    game.post(game.player, "give_up", job, fate="abandoned")
    assert game.state.space.free_tons == 100


def test_multiple_deliveries_log_summary_linking_each_receipt(game):
    game.accept_job()
    game.accept_job(title="Wire", quantity=10)
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.player)
    *_, pumps, wire, summary = game.events
    assert summary.text == "2 deliveries at Osiris come to 360p."
    assert summary.parsed_detail.links == (("Pumps", pumps.revision), ("Wire", wire.revision))
    assert "Its earlier steps go with it" in game.get_html(game.gm, "bridge")


def test_chance_find_is_haggled_and_paid_at_any_world(game):
    depart_for_world(game)
    jobs.add_chance_find(game.gm, title="A crate", rate=500)
    find = game.state.jobs_aboard[0].pk
    with raises_rejection("ship_under_way"):
        jobs.deliver_jobs(game.player, job_id=find)
    voyages.land_ship(game.gm)
    game.start_procedure("haggle_price", "5/1", job_id=find)
    game.keep_result()
    jobs.deliver_jobs(game.player)
    assert game.crew.cash == 600
