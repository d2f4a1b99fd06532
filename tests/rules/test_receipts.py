from rules import receipts
from rules.haggling import Sold


def test_illegal_lot_is_doubled_before_rounding():
    deal = receipts.Deal("doses", 25, 5, illegal=True)
    assert receipts.build_sale_receipt(deal, Sold(count=1, pips=1)).gross == 25
