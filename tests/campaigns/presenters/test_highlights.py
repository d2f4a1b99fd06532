from campaigns.actions import free_rolls
from campaigns.presenters.highlights import find_highlight
from rules.dice import Check, Die


def test_notable_events_get_headlines(game):
    def list_headlines():
        return [highlight.headline for highlight in map(find_highlight, game.events) if highlight]

    for typed in ("6+2", "6+6+2"):
        free_rolls.roll_trait(game.gm, check=Check("Notice", Die(6)), typed=[typed, "1"])
    lot = game.accept_job(kind="tons", to=None)
    game.fly_to("Boros")
    for kind in ("find_buyer", "sell"):
        game.start_procedure(kind, "5/1", job_id=lot)
        game.keep_result()
    for dice in ("2", "3"):
        game.roll_dice(dice, game.gm)
    assert list_headlines() == ["2 aces running", "The count is +1"]
    for _ in range(3):
        game.play_month_end("2/3")
    assert list_headlines()[-3:] == ["Last chance", "Month 3 comes due", "Bankrupt"]
