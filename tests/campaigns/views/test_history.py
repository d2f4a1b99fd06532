from campaigns.actions import characters
from tests.campaigns.helpers import book_reward


def test_history_paginates_filters_and_shows_event_detail(game):
    game.play_month_end("6+3/1", conditions="5/5")
    revision = game.events.last().revision
    for _ in range(31):
        characters.give_benny(game.gm, character_id=game.captain.pk)
    assert 'rel="next"' in game.get_html(game.player, "history")
    assert "climbs" not in game.get_html(game.player, "history")
    assert "climbs" in game.get_html(game.player, "history", before=revision + 1)
    for query in ({"topic": "die"}, {"q": "CLIMBS"}):
        assert game.get_html(game.player, "history", **query).count("<article") == 1
    event_page = game.get_html(game.player, "event", revision)
    assert "+1 Good conditions" in event_page
    assert "Trait die d6: 6, aced, 3, kept" in event_page


def test_history_filters_by_night(game):
    for why in ("First", "Second", "Third"):
        book_reward(game, why)
        game.pass_hours(48)
    page = game.get_text(game.player, "history", night=2)
    assert [word in page for word in ("First", "Second", "Third")] == [False, True, False]
    assert "has had no night 4" in game.get_text(game.player, "history", night=4)
