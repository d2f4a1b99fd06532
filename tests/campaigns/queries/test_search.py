import pytest

from campaigns.actions import cash, free_rolls, jobs
from rules.dice import Check, Die, Modifier
from tests.campaigns.helpers import count_search_results


@pytest.mark.parametrize(
    ("query", "expected_count"),
    [
        *((query, 1) for query in ("fuel", "1200", "1,200", "1 200p", "-1200", "3800", "REWARD")),
        ("+1200", 0),
        ("bribe", 0),
    ],
)
def test_ledger_search_matches_kind_amount_and_balance(game, query, expected_count):
    cash.book_entry(game.gm, kind="reward", amount=5000, why="A bounty")
    cash.book_entry(game.gm, kind="fuel", amount=-1200, why="Topped up")
    assert count_search_results(game, "ledger", query) == expected_count


def test_csv_is_filtered_by_search(game):
    cash.book_entry(game.gm, kind="reward", amount=5000, why="A bounty")
    cash.book_entry(game.gm, kind="fuel", amount=-1200, why="Topped up")
    body = (
        game.create_client(game.player).get(game.build_url("ledger_csv"), {"q": "fuel"}).getvalue()
    )
    assert (b"Topped up" in body, b"A bounty" in body) == (True, False)


@pytest.mark.parametrize("query", ["1200", "1,200", "1 200", "1200p"])
def test_history_search_matches_any_number_format(game, query):
    cash.book_entry(game.gm, kind="reward", amount=1200)
    cash.book_entry(game.gm, kind="reward", amount=7, why="For 1200p of damage")
    cash.book_entry(game.gm, kind="reward", amount=120)
    assert count_search_results(game, "history", query) == 2


@pytest.mark.parametrize(
    ("query", "expected_count"),
    [("tax at osiris", 1), ("-14p", 1), ("commission", 1), ("smuggled", 0)],
)
def test_history_search_matches_receipt_lines(game, query, expected_count):
    game.accept_job(commission=10)
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    assert count_search_results(game, "history", query) == expected_count


def test_history_search_matches_modifiers_and_hides_secrets_from_players(game):
    check = Check("Shooting", Die(8), (Modifier("Dust storm", -2),))
    free_rolls.roll_trait(game.gm, check=check)
    free_rolls.roll_trait(game.gm, check=check, secret=True)
    for query in ("storm", "shooting"):
        assert (
            count_search_results(game, "history", query),
            count_search_results(game, "history", query, game.gm),
        ) == (1, 2)
