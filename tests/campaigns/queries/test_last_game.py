import pytest

from campaigns.actions import business, cash, nights, purses
from tests.campaigns.helpers import get_recap_messages, roll_for_captain


def play_two_actions(game):
    game.fly_to("Osiris"), game.fly_to("Ariel")


def book_fuel(game):
    cash.book_entry(game.gm, kind="fuel", amount=-30)


def test_purse_entry_between_games_does_not_replace_recap(game):
    cash.book_entry(game.gm, kind="fuel", amount=-10, why="Topped up")
    game.pass_hours(48)
    purses.book_purse_entry(game.player, character_id=game.captain.pk, amount=5, why="Cards")
    assert "Topped up" in game.get_text(game.player, "recap")
    assert "Cards" in game.get_text(game.player, "night", 2)


def test_later_isolated_roll_does_not_change_recap(game):
    business.spend_steps(game.gm, spend_key="upgrade", story="A new coil")
    game.pass_hours(48)
    before = get_recap_messages(game)
    roll_for_captain(game, "3/2")
    assert get_recap_messages(game) == before
    assert "A new coil" in before[0]


@pytest.mark.parametrize(
    ("play_first_night", "play_second_night", "expected_night"),
    [
        (play_two_actions, book_fuel, 1),
        (play_two_actions, lambda game: [book_fuel(game) for _ in range(8)], 1),
        (play_two_actions, lambda game: business.spend_steps(game.gm, spend_key="upgrade"), 1),
        (lambda game: game.fly_to("Osiris"), book_fuel, 1),
        (play_two_actions, play_two_actions, 2),
        (play_two_actions, lambda game: game.play_month_end("5/3"), 2),
        (
            play_two_actions,
            lambda game: [book_fuel(game), *(roll_for_captain(game, "3/2") for _ in "12345")],
            2,
        ),
        (
            play_two_actions,
            lambda game: [book_fuel(game), nights.add_paragraph(game.gm, number=2, text="Talk")],
            2,
        ),
        (book_fuel, book_fuel, 2),
    ],
)
def test_recap_defaults_to_last_game_night(
    game, play_first_night, play_second_night, expected_night
):
    play_first_night(game)
    game.pass_hours(48)
    play_second_night(game)
    assert f"<h1>Night {expected_night}</h1>" in game.get_html(game.player, "recap")
