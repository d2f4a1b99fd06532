"""Round, parse and divide amounts of platinum."""

import re
from collections.abc import Sequence
from fractions import Fraction

from rules.errors import ActionRejectedError
from rules.formatting import format_platinum

MAX_AMOUNT = 1_000_000_000


def round_half_away(amount: Fraction) -> int:
    """Round `amount` half away from zero. The built-in `round` rounds half to even."""
    magnitude = (2 * abs(amount.numerator) + amount.denominator) // (2 * amount.denominator)
    return magnitude if amount >= 0 else -magnitude


def compute_percentage(amount: int, percent: int) -> int:
    return round_half_away(Fraction(amount * percent, 100))


def parse_integer(text: str) -> int:
    """Parse an integer with optional commas or spaces as thousands separators."""
    match = re.fullmatch(r"([+-]?)\s*([0-9][0-9,.\s]*|\.[0-9]+)", text.strip())
    if not match:
        raise ActionRejectedError(
            f"“{text}” is not a number. Type digits, such as 1200 or 1,200.", code="not_a_number"
        )
    sign, digits = match.groups()
    if "." in digits:
        raise ActionRejectedError(
            f"“{text}” has a decimal point. Use whole numbers, such as 12 or 1,200.",
            code="not_an_integer",
        )
    if not re.fullmatch(r"[0-9]+|[1-9][0-9]{0,2}([,\s][0-9]{3})+", digits):
        raise ActionRejectedError(
            f"“{text}” is unclear: a comma or space must have three digits after it.",
            code="digit_grouping_invalid",
        )
    digits = re.sub(r"\D", "", digits).lstrip("0") or "0"
    if len(digits) > len(str(MAX_AMOUNT)) or int(digits) > MAX_AMOUNT:
        raise ActionRejectedError(
            f"“{text}” is past the limit of {MAX_AMOUNT:,}.", code="number_too_large"
        )
    return int(sign + digits)


def parse_amount(text: str) -> int:
    """Parse an integer with an optional "p" or "platinum" suffix."""
    return parse_integer(re.sub(r"(?i)(?<=[0-9\s])(p|platinum)\s*$", "", text))


def require_cash(cash: int, cost: int) -> None:
    if cost > cash:
        balance_text = (
            f"{format_platinum(cash)} is on hand"
            if cash >= 0
            else f"the crew owes {format_platinum(-cash)}"
        )
        raise ActionRejectedError(
            f"That takes {format_platinum(cost)}, and {balance_text}. Only the GM can book a debt.",
            code="insufficient_cash",
        )


def require_purse(owner_name: str, balance: int, cost: int) -> None:
    if cost > balance:
        raise ActionRejectedError(
            f"That takes {format_platinum(cost)}, and {owner_name}'s purse holds "
            f"{format_platinum(balance)}.",
            code="insufficient_purse",
        )


def divide_shares(amount: int, parts: Sequence[int]) -> tuple[list[int], int]:
    """Divide `amount` in proportion to `parts`. Return the floored shares and the remainder."""
    if not any(parts):
        raise ActionRejectedError("Give at least one of the crew a part.", code="shares_required")
    shares = [amount * part // sum(parts) for part in parts]
    if not any(shares):
        raise ActionRejectedError(
            f"{format_platinum(amount)} is too little to share that many ways.",
            code="amount_too_small",
        )
    return shares, amount - sum(shares)


def compute_debt_change(cash: int, amount: int) -> int:
    """Return the change in debt when `amount` is added to `cash`. Positive means more debt."""
    return max(0, -(cash + amount)) - max(0, -cash)


def describe_debt_change(cash_before: int, cash_after: int) -> tuple[str, ...]:
    change = compute_debt_change(cash_before, cash_after - cash_before)
    if change > 0:
        return (f"{format_platinum(change)} becomes debt",)
    return (f"{format_platinum(-change)} goes to debt",) if change else ()
