"""Itemized receipts for jobs and sales."""

from dataclasses import dataclass
from fractions import Fraction

from rules.formatting import format_count, format_platinum
from rules.haggling import Sold
from rules.jobs import DOSES_PER_TON, JOB_KINDS
from rules.money import compute_percentage, round_half_away

TAX_PERCENT = 5
DOUBLING = 2


@dataclass(frozen=True)
class Deal:
    """The terms of a job or lot that determine its payment."""

    kind: str
    quantity: int
    rate: int
    weeks: int = 1
    # `commission` and `price_change` are percentages.
    commission: int = 0
    price_change: int = 0
    illegal: bool = False
    dodges_tax: bool = False
    smuggled: bool = False
    # The names of the origin and the destination, for each that is an Alliance world.
    alliance_ends: tuple[str, ...] = ()
    doses_per_ton: int = DOSES_PER_TON

    @property
    def priced_tons(self) -> Fraction:
        return Fraction(self.quantity, self.doses_per_ton if self.kind == "doses" else 1)


@dataclass(frozen=True)
class ReceiptLine:
    label: str
    amount: int


@dataclass(frozen=True)
class Receipt:
    earnings: tuple[ReceiptLine, ...]
    commission: ReceiptLine | None
    taxes: tuple[ReceiptLine, ...]

    @property
    def gross(self) -> int:
        return sum(line.amount for line in self.earnings)

    @property
    def deductions(self) -> tuple[ReceiptLine, ...]:
        return (self.commission, *self.taxes) if self.commission else self.taxes

    @property
    def net(self) -> int:
        return self.gross + sum(line.amount for line in self.deductions)


def _build_receipt(deal: Deal, label: str, base_amount: Fraction) -> Receipt:
    factors = {label: base_amount}
    if deal.illegal and deal.kind != "salvage":
        factors[f"Illegal, ×{DOUBLING}"] = Fraction(DOUBLING)
    if deal.dodges_tax:
        factors[f"The employer dodges tax, ×{DOUBLING}"] = Fraction(DOUBLING)
    if deal.price_change:
        factors[f"Haggled, {deal.price_change:+d}%"] = Fraction(100 + deal.price_change, 100)
    # Round the running product, not each line, so that rounding errors do not accumulate.
    earnings, exact_gross, gross = [], Fraction(1), 0
    for name, factor in factors.items():
        exact_gross *= factor
        earnings.append(ReceiptLine(name, round_half_away(exact_gross) - gross))
        gross = round_half_away(exact_gross)
    if gross <= 0:
        return Receipt(tuple(earnings), None, ())
    commission_amount = compute_percentage(gross, deal.commission)
    commission = (
        ReceiptLine(f"Commission, {deal.commission}%", -commission_amount)
        if deal.commission
        else None
    )
    is_taxed = JOB_KINDS[deal.kind].taxed and not deal.smuggled and not deal.dodges_tax
    taxes = tuple(
        ReceiptLine(
            f"Tax at {world_name}, {TAX_PERCENT}% of {format_platinum(gross - commission_amount)}",
            -compute_percentage(gross - commission_amount, TAX_PERCENT),
        )
        for world_name in (deal.alliance_ends if is_taxed else ())
    )
    return Receipt(tuple(earnings), commission, taxes)


def build_job_receipt(deal: Deal) -> Receipt:
    if deal.kind == "salvage":
        return _build_receipt(deal, "The salvage's worth", Fraction(deal.rate))
    quantity_text = format_count(deal.quantity, JOB_KINDS[deal.kind].unit)
    label = f"{quantity_text} × {format_platinum(deal.rate)} × {format_count(deal.weeks, 'week')}"
    return _build_receipt(deal, label, Fraction(deal.quantity * deal.rate * deal.weeks))


def build_sale_receipt(deal: Deal, sold: Sold) -> Receipt:
    tons = f"{float(deal.priced_tons):g} tons"
    label = (
        f"{tons} × {format_platinum(deal.rate)} × {sold.pips} on the die × count {sold.count:+d}"
    )
    return _build_receipt(deal, label, deal.priced_tons * deal.rate * sold.pips * sold.count)
