import pytest

from campaigns.queries import nights as queries
from tests.campaigns.helpers import book_reward, roll_notice_check


def is_benny_reset_offered(game, access=None):
    return "new-night" in game.get_html(access or game.gm, "bridge")


@pytest.mark.parametrize("ending", ["reset", "an hour", "play"])
def test_benny_reset_is_offered_to_gm_only_at_start_of_night(game, ending):
    book_reward(game)
    game.set_captain(bennies=0)
    assert not is_benny_reset_offered(game)
    game.pass_hours(48)
    roll_notice_check(game.player)
    assert not is_benny_reset_offered(game)
    book_reward(game)
    assert (is_benny_reset_offered(game), is_benny_reset_offered(game, game.player)) == (
        True,
        False,
    )
    if ending == "reset":
        game.post(game.gm, "reset_bennies")
        game.set_captain(bennies=0)
    elif ending == "an hour":
        game.pass_hours(1)
    else:
        for _ in range(queries.MAX_OPENING_ACTIONS):
            book_reward(game)
    assert not is_benny_reset_offered(game)
