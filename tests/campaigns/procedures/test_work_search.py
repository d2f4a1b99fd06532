import pytest

from campaigns.actions import jobs
from tests.rejections import raises_rejection


@pytest.mark.parametrize(
    ("networking", "commission", "doses"), [("5/1", 10, 300), ("6+2/1", 0, 400)]
)
def test_further_doses_keep_middleman_and_raises(game, networking, commission, doses):
    game.start_procedure("network", networking)
    game.keep_result()
    game.start_procedure("roll_doses", "7")
    first = game.state.offers[0]
    with raises_rejection("gm_required"):
        game.start_procedure("further_doses", "3", game.player, job_id=first.pk)
    game.start_procedure("further_doses", "3", job_id=first.pk)
    further = game.state.offers[1]
    assert (further.quantity, further.commission, further.client) == (
        doses,
        commission,
        first.client,
    )
    assert further.title != first.title
    jobs.accept_offer(game.player, job_id=first.pk)
    game.fly_to("Boros")
    with raises_rejection("dose_lot_required"):
        game.start_procedure("further_doses", "3", job_id=first.pk)
