from campaigns.actions import business, ships
from tests.rejections import assert_rejected, raises_rejection


def test_patrol_lists_exposed_jobs_and_books_outcome(game):
    game.accept_job(title="Honest wire")
    contraband = game.accept_job(title="Whisky", illegal=True, dodges_tax=True)
    game.post(game.gm, "call_patrol")
    assert game.events.last().parsed_detail.lines == ("Whisky: illegal and no papers",)
    with raises_rejection("search_in_progress"):
        game.fly_to("Osiris")
    game.post(game.gm, "end_patrol", outcome="seizure", seized=contraband, fine="250p")
    assert ([job.title for job in game.state.jobs_aboard], game.crew.cash) == (
        ["Honest wire"],
        -250,
    )


def test_only_hire_may_exceed_berth_capacity(game):
    ships.set_doubled_up(game.player, doubled_up=True)
    game.accept_job(kind="second_class", quantity=22)
    with raises_rejection("berths_full", 20, 22):
        ships.set_doubled_up(game.player, doubled_up=False)
    business.spend_steps(game.player, spend_key="hire")
    assert game.state.space.free_berths == 0


def test_hold_cannot_shrink_below_load(game):
    game.accept_job(quantity=60)
    response = game.post(game.gm, "refit", name="Second Wind", hold_tons=50, cabins=12)
    assert_rejected(response, "hold_full", 60, 50)
