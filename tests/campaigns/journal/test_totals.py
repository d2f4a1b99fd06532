from campaigns.actions import cash, undo
from campaigns.queries.totals import get_campaign_totals
from tests.campaign_files import export_campaign, import_campaign


def test_totals_cover_whole_campaign_and_are_rebuilt_on_import(game):
    cash.book_entry(game.gm, kind="reward", amount=500)
    game.set_crew(month=30)
    cash.book_entry(game.gm, kind="fuel", amount=-70)
    cash.book_entry(game.gm, kind="bribe", amount=-9)
    undo.undo_action(game.gm)
    assert "The whole campaign Reward 500p Fuel -70p In all 430p" in game.get_text(
        game.player, "totals"
    )
    copy = import_campaign(export_campaign(game.campaign_id))
    assert get_campaign_totals(copy.crew_id) == {"Reward": 500, "Fuel": -70}
