import pytest

from campaigns.actions import corrections, undo
from campaigns.actions.corrections import Reason
from tests.campaigns.helpers import depart_for_world
from tests.rejections import get_rejection_code, raises_rejection


@pytest.mark.parametrize(("days_back", "expected_days_out"), [(2, 1), (3, 0), (8, 0)])
def test_moving_date_back_never_lengthens_voyage(voyage_game, days_back, expected_days_out):
    game = voyage_game
    corrections.move_date(game.gm, days=-days_back, reason=corrections.Reason("Miscounted"))
    assert (game.crew.days_out, game.crew.days_to_go) == (expected_days_out, 14 - expected_days_out)
    undo.undo_action(game.gm)
    assert (game.crew.days_out, game.crew.days_to_go) == (3, 11)


def test_granting_search_is_rejected_under_way(voyage_game):
    game = voyage_game
    assert "Grant another search" not in game.get_html(game.gm, "desk")
    assert get_rejection_code(game.post(game.gm, "grant_search", reason="Luck")) == "ship_under_way"


def test_moving_date_in_either_direction_updates_voyage(game):
    depart_for_world(game)
    corrections.move_date(game.gm, days=10, reason=Reason("Adrift"))
    game.play_month_end("5/1")
    assert game.post(game.gm, "pass_days", days="-4", reason="Too far").status_code == 302
    assert (game.crew.day, game.crew.days_to_go, game.crew.month_began) == (7, 8, 7)
    with raises_rejection("day_out_of_range"):
        corrections.move_date(game.gm, days=-7, reason=Reason("Oops"))
