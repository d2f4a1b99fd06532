from campaigns.actions import business, characters, purses
from tests.campaigns.helpers import get_purse_balances
from tests.rejections import raises_rejection


def test_player_reads_every_purse_and_changes_only_own(game):
    own_id, other_id = (character.pk for character in game.state.characters)
    purses.book_purse_entry(game.gm, character_id=other_id, amount=50, why="Cards")
    assert game.post(game.player, "purse", other_id, do="spend", amount=5).status_code == 422
    assert get_purse_balances(game) == [0, 50]
    assert "Cards" in game.get_text(game.player, "purse", other_id)
    game.post(game.player, "purse", own_id, do="earn", amount="1,200p")
    game.post(game.player, "purse", own_id, do=other_id, amount=200)
    assert get_purse_balances(game) == [1000, 250]
    game.set_campaign(gm_decides_money=True)
    with raises_rejection("gm_required_for_money"):
        purses.book_purse_entry(game.player, character_id=own_id, amount=1)
    purses.book_purse_entry(game.player, character_id=own_id, amount=-1)


def test_purse_persists_after_bankruptcy_and_leaving_crew(game):
    own_id, other_id = (character.pk for character in game.state.characters)
    purses.book_purse_entry(game.gm, character_id=other_id, amount=70)
    game.set_crew(die="bankrupt")
    business.give_new_ship(game.gm, name="Another")
    characters.edit_character(game.gm, character_id=other_id, values={"aboard": False})
    purses.transfer_money(game.gm, character_id=other_id, to=own_id, amount=70)
    assert get_purse_balances(game) == [70]
    assert "-70p" in game.get_text(game.player, "ledger", purse=other_id).replace(
        "\N{MINUS SIGN}", "-"
    )
