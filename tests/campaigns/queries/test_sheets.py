from tests.campaigns.helpers import post_sheet_edit


def test_business_administrator_is_hidden_but_stored_in_cash_campaign(game):
    game.set_captain(edges=["Business Administrator"])
    assert "allows Bennies on the monthly test" in game.get_text(game.player, "roster")
    game.set_campaign(economy="cash")
    post_sheet_edit(game, "add_edge", preset="Luck")
    for page in (("roster",), ("rules",), ("edit_character", game.captain.pk)):
        text = game.get_text(game.player, *page)
        assert "+1 Benny at a reset" in text
        assert "Business Administrator" not in text
    assert game.captain.edges == ["Business Administrator", "Luck"]
