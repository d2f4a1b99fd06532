import csv
import io

from campaigns.actions import cash, undo
from campaigns.queries import ledger


def test_monthly_totals_group_by_kind_and_exclude_undone_entries(game):
    cash.book_entry(game.gm, kind="reward", amount=500)
    cash.book_entry(game.gm, kind="fuel", amount=-70)
    game.play_month_end("5/1")
    cash.book_entry(game.gm, kind="fuel", amount=-30)
    cash.book_entry(game.gm, kind="fuel", amount=-999)
    undo.undo_action(game.gm)
    assert ledger.sum_by_month(game.crew_id, 1, 12) == {
        2: {"Fuel": -30},
        1: {"Reward": 500, "Fuel": -70},
    }
    assert "-100p" in game.get_html(game.player, "totals")


def test_csv_escapes_formulas_and_keeps_amounts_numeric(game, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH_SIZE", 2)
    reasons = ["=1+1", "@SUM(A1)", "-2+3", 'Café 宁静, "quoted"', "+1"]
    for reason in reasons:
        cash.book_entry(game.gm, kind="fuel", amount=-1200, why=reason)
    body = game.create_client(game.player).get(game.build_url("ledger_csv")).getvalue()
    assert body.startswith(b"\xef\xbb\xbf")
    assert body.endswith(b",-1200,-6000\r\n")
    rows = list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
    assert [row["Why"] for row in rows] == ["'=1+1", "'@SUM(A1)", "'-2+3", reasons[3], "'+1"]
