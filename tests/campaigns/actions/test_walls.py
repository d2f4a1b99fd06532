from campaigns.models import Wall


def test_wall_token_is_in_no_event(game, fetch_wall):
    assert Wall.objects.get().token not in str(list(game.events.values()))
