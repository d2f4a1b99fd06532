from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.actions import cash
from tests.campaigns.helpers import book_reward


def test_night_list_paginates(game):
    for _ in range(32):
        book_reward(game)
        game.pass_hours(7)
    assert "?before=3" in game.get_html(game.player, "nights")
    second_page = game.get_text(game.player, "nights", before=3)
    assert ("Night 2 " in second_page, "Night 3 " in second_page) == (True, False)


def test_query_count_does_not_grow_with_night_count(game):
    def count_queries():
        game.set_campaign()
        with CaptureQueriesContext(connection) as captured:
            for name in ("recap", "nights", "totals"):
                game.get_html(game.player, name)
        return len(captured)

    counts = []
    for _ in range(2):
        for _ in range(5):
            game.pass_hours(168)
            cash.book_entry(game.gm, kind="reward", amount=5)
        counts.append(count_queries())
    assert counts[1] <= counts[0]
