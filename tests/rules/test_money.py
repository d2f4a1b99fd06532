from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import money


@pytest.mark.parametrize(("tenths", "expected"), [(25, 3), (35, 4), (-25, -3), (24, 2), (-4, 0)])
def test_round_half_away_rounds_halves_away_from_zero(tenths, expected):
    assert money.round_half_away(Fraction(tenths, 10)) == expected


@given(st.integers(100, 10**9), st.lists(st.integers(1, 9), min_size=1, max_size=9))
def test_shares_and_remainder_sum_to_amount(amount, parts):
    shares, remainder = money.divide_shares(amount, parts)
    assert sum(shares) + remainder == amount
    assert 0 <= remainder < len(parts)


def test_divide_shares_treats_parts_as_proportions():
    assert money.divide_shares(150, [60, 40]) == ([90, 60], 0)
