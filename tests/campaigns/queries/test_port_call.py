from campaigns.actions import jobs
from campaigns.models import Job


def test_departure_warns_of_unused_haggles_and_late_jobs(game):
    job = game.accept_job(commission=10)
    assert "Depart for Osiris 1 week · 1 job Leaves 2 haggles unused" in game.get_text(
        game.player, "bridge"
    )
    game.start_procedure("haggle_price", "5/1", job_id=job)
    game.keep_result()
    assert "Leaves 1 haggle unused" in game.get_text(game.player, "bridge")
    assert "Makes late" not in game.get_text(game.player, "fly", world=game.get_world("Osiris").pk)
    assert "Makes late: Pumps" in game.get_text(
        game.player, "fly", world=game.get_world("Ariel").pk
    )
    assert "due on day 8" in game.get_text(game.player, "manifest")
    game.fly_to("Ariel", days=9)
    assert "2 days late" in game.get_text(game.player, "manifest")


def test_offers_show_weekly_pay_and_one_favourite_per_member(game):
    game.accept_job(to="Haven", quantity=10)
    near, far = (
        game.write_job(title="Tea", quantity=50),
        game.write_job(title="Coal", to="Haven", weeks=3),
    )
    for job in (near, far):
        jobs.set_favoured_offer(game.player, job_id=job, favoured=True)
    tea, coal = game.get_text(game.gm, "bridge").split("On offer Tea")[1].split("Coal", 1)
    assert "360p a week" in tea
    assert "Nobody yet" in tea
    assert "304p a week 912p for 3 weeks of travel The ship is going there anyway" in coal
    assert f"Favour {game.player.name}" in coal


def test_offer_that_would_arrive_late_is_marked(game):
    job = game.write_job(to="Haven", weeks=None)
    assert "would arrive late" not in game.get_text(game.player, "bridge")
    Job.objects.filter(pk=job).update(weeks=1)
    game.set_campaign()
    assert "It is due in 1 week, so it would arrive late" in game.get_text(game.player, "bridge")
