from campaigns.actions import business, cash, jobs, opening_state, undo
from campaigns.queries import charts, ledger


def test_series_follow_events_and_exclude_undone_actions(game):
    business.take_loan(game.gm, lender="legitimate")
    undo.undo_action(game.gm)
    business.take_loan(game.gm, lender="nefarious")
    business.spend_steps(game.gm, spend_key="upgrade")
    game.accept_job()
    game.play_month_end("7/1")
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    cash.book_entry(game.gm, kind="fuel", amount=-88)
    business.spend_steps(game.gm, spend_key="hire")
    undo.undo_action(game.gm)
    rows = [(row["at"], row["cause"], row["die"]) for row in charts.build_die_series(game.crew)]
    moves = [(0.75, "Loan", "d10"), (1, "Spend", "d8"), (1.25, "Month end", "d6")]
    assert rows == [(0.5, "Start", "d6"), *moves, (2.5, "Now", "d6")]
    assert charts.build_cash_series(game.crew) == [{"day": 8, "month": 2, "cash": 200}]
    assert charts.sum_earnings_by_kind(game.crew) == [{"kind": "Freight", "earned": 288}]
    assert game.get_html(game.player, "charts").count("<table") == 4


def test_die_series_starts_at_opening_state(game):
    def get_die_points():
        return [(row["month"], row["die"]) for row in charts.build_die_series(game.crew)]

    opening_state.set_opening_state(game.gm, values={"month": 9, "die": "d10"})
    assert get_die_points() == [(9, "d10"), (9, "d10")]
    game.play_month_end("5/1")
    game.play_month_end("2/1")
    assert get_die_points() == [(9, "d10"), (10, "d8"), (11, "d8")]


def test_series_and_totals_exclude_undone_days(game):
    cash.book_entry(game.gm, kind="reward", amount=100)
    game.accept_job()
    game.play_month_end("5/1")
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    for _ in range(3):
        undo.undo_action(game.gm)
    assert charts.build_cash_series(game.crew) == [{"day": 1, "month": 1, "cash": 100}]
    assert charts.sum_earnings_by_kind(game.crew) == []
    assert ledger.sum_by_month(game.crew_id, 1, 12) == {1: {"Reward": 100}}


def test_series_stay_ordered_after_date_moves_back(game):
    for dice in ("1/6+2", "2/1", "1/6+2"):
        game.fly_to("Osiris" if game.crew.world.name != "Osiris" else "Ariel")
        cash.book_entry(game.gm, kind="reward", amount=100)
        game.play_month_end(dice)
    opening_state.set_opening_state(game.gm, values={"month": 2, "day": 10})
    cash.book_entry(game.gm, kind="reward", amount=1)
    points = charts.build_die_series(game.crew)
    assert [point["month"] for point in points] == [1, 1, 2, 2, 2]
    assert [point["at"] for point in points] == sorted(point["at"] for point in points)
    assert charts.build_cash_series(game.crew) == [
        {"day": 8, "month": 1, "cash": 100},
        {"day": 10, "month": 2, "cash": 301},
    ]
