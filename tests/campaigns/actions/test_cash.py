from campaigns.actions import cash
from tests.factories import CharacterFactory
from tests.rejections import assert_rejected


def test_share_remainder_stays_in_cash(game):
    CharacterFactory(crew=game.crew)
    cash.book_entry(game.gm, kind="reward", amount=100)
    parts = {f"parts_{character.pk}": 1 for character in game.state.characters}
    assert_rejected(
        game.post(game.player, "shares", amount=101, **parts), "insufficient_cash", "100p"
    )
    game.post(game.player, "shares", amount=100, **parts)
    assert [entry.amount for entry in game.entries] == [100, -33, -33, -33]
    assert game.crew.cash == 1
    assert "1p is left over" in game.get_html(game.player, "bridge")
