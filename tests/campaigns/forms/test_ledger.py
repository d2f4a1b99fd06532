import pytest

from campaigns.actions import cash, characters
from campaigns.forms.ledger import SharesForm
from tests.rejections import assert_rejected


@pytest.mark.parametrize("typed", ["50", "-50", "−50p"])
def test_expense_is_negative_with_or_without_sign(game, typed):
    assert_rejected(
        game.post(game.player, "book_entry", kind="fuel", amount=typed), "insufficient_cash", "0p"
    )
    game.post(game.gm, "book_entry", kind="fuel", amount=typed)
    assert game.crew.cash == -50


def test_share_parts_default_to_played_characters_then_previous_parts(game):
    own_id, other_id = (character.pk for character in game.state.characters)

    def get_initial_parts():
        form = SharesForm(None, game.state.characters)
        return [form[f"parts_{pk}"].initial for pk in (own_id, other_id)]

    assert get_initial_parts() == [1, 0]
    cash.pay_shares(game.gm, amount=90, parts={own_id: 2, other_id: 1})
    assert get_initial_parts() == [2, 1]


@pytest.mark.parametrize(("previous_parts", "expected"), [(0, 1), (2, 2)])
def test_character_claimed_after_share_out_gets_default_part(game, previous_parts, expected):
    own_id, other_id = (character.pk for character in game.state.characters)
    cash.pay_shares(game.gm, amount=90, parts={own_id: 1, other_id: previous_parts})
    characters.claim_character(game.add_member(), character_id=other_id)
    assert SharesForm(None, game.state.characters)[f"parts_{other_id}"].initial == expected
