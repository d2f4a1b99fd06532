import pytest

from campaigns.actions import cash, cash_corrections, ships
from campaigns.actions.corrections import Reason


def pay_patrol_fine(game):
    ships.call_patrol(game.gm)
    ships.end_patrol(game.gm, outcome="fine", fine=300)


@pytest.mark.parametrize(
    "overdraw",
    [
        pay_patrol_fine,
        lambda game: cash.pay_shares(game.gm, amount=300, parts={game.captain.pk: 1}),
        lambda game: cash.book_entry(game.gm, kind="fuel", amount=-300),
        lambda game: cash_corrections.adjust_cash(game.gm, amount=-300, reason=Reason("Forgotten")),
    ],
)
def test_every_overdraft_logs_new_debt(game, overdraw):
    cash.book_entry(game.gm, kind="reward", amount=100)
    overdraw(game)
    assert game.get_html(game.player, "bridge").count("200p becomes debt") == 1
    cash.book_entry(game.gm, kind="reward", amount=500)
    assert game.events.last().parsed_detail.lines == ("200p goes to debt",)
