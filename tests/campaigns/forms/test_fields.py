import pytest


@pytest.mark.parametrize(
    "typed", ["1200", "1,200", "1 200p", " +1200 P", "\ufeff1\u202f200", "１２００ platinum"]
)
def test_amount_accepts_common_number_formats(game, typed):
    game.post(game.player, "book_entry", kind="reward", amount=typed)
    assert game.crew.cash == 1200


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12.5", "decimal point"),
        ("1.200", "decimal point"),
        ("1,20", "three digits after it"),
        ("1000000001", "limit of 1,000,000,000"),
        ("9" * 5000, "limit of 1,000,000,000"),
        ("lots", "not a number"),
        ("0", "changes nothing"),
        ("-50", "Reward is money in"),
    ],
)
def test_invalid_amount_reports_cause_and_preserves_input(game, typed, cause):
    page = game.post(game.player, "book_entry", kind="reward", amount=typed, why="Bounty").text
    assert cause in page
    assert f'value="{typed}"' in page
    assert 'value="Bounty"' in page
    assert not game.entries
