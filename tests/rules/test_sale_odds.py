from dataclasses import replace

import pytest

from rules import receipts
from rules.characters import Sheet
from rules.dice import Die
from rules.effects import TraitRollRequest, build_check
from rules.haggling import Sold, build_buyer_check, sell_lot
from rules.sale_odds import compute_sale_odds
from tests.rules.simulation import RandomReplay, is_within_sampling_error


def test_sale_odds_match_sale_simulation():
    run_count, sheet, buyer_check = (
        4000,
        Sheet({"persuasion": Die(8)}),
        build_buyer_check(Die(6), False),
    )
    deal = receipts.Deal("doses", 250, 5, commission=10, illegal=True, alliance_ends=("Ariel",))
    replay = RandomReplay(sheet)
    for _ in range(run_count):
        sell_lot(replay, buyer_check)
    nets = [
        receipts.build_sale_receipt(deal, consequence).net
        for consequence in replay.consequences
        if isinstance(consequence, Sold)
    ]
    sale_odds = compute_sale_odds(
        deal, build_check(sheet, TraitRollRequest("persuasion")), buyer_check
    )
    assert is_within_sampling_error(
        sum(net < -600 for net in nets) / run_count,
        sale_odds.compute_debt_probability(600),
        run_count,
    )
    assert sum(nets) / run_count == pytest.approx(sale_odds.mean, abs=100)
    assert (
        sum(net < sale_odds.bad_case_net for net in nets)
        < run_count / 20
        < sum(net <= sale_odds.bad_case_net for net in nets)
    )
    assert (
        sale_odds.freight_net
        == receipts.build_job_receipt(replace(deal, kind="freight", quantity=25, rate=8)).net
        == 342
    )
