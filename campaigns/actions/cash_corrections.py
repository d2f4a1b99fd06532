"""Corrects a payment by booking compensating entries on its accounts."""

from dataclasses import replace

from campaigns.actions.corrections import Reason, log_correction
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models.history import ShareOut
from campaigns.models.ledger import EXPENSE_KINDS
from campaigns.queries.payments import UNLINKED_KIND, Account, Payment, find_correctable_payments
from rules.errors import ActionRejectedError
from rules.formatting import format_platinum
from rules.jobs import JOB_KINDS


def _select_payment(action: Action, revision: int | None, payment_key: str) -> Payment | None:
    payments = find_correctable_payments(action.crew, revision) if revision else []
    matches = [payment for payment in payments if payment_key in ("", payment.key)]
    if len(matches) != 1 and (payments or payment_key):
        raise ActionRejectedError(
            "Choose which of this entry's payments to correct.", code="payment_required"
        )
    return matches[0] if matches else None


def _get_sign(kind: str) -> int:
    """Return 1 for a kind that is always income, -1 for an expense, and 0 if it can be either."""
    if kind in ("opening", UNLINKED_KIND) or (kind in JOB_KINDS and JOB_KINDS[kind].speculative):
        return 0
    return -1 if kind in (*EXPENSE_KINDS, "shares", "gift") else 1


def _compute_deltas(payment: Payment, delta: int) -> dict[Account, int]:
    """Return the change per account when `payment` changes by `delta`.

    With counterparts, each share of the new amount rounds down, and the changes sum to 0.
    """
    amount, sign = payment.amount + delta, _get_sign(payment.account.kind)
    if sign * amount < 0:
        raise ActionRejectedError(
            f"That payment is {format_platinum(abs(payment.amount))}, so a correction of "
            f"{format_platinum(delta, sign=True)} would take it below 0.",
            code="correction_exceeds_payment",
        )
    if not payment.counterparts:
        return {payment.account: delta}
    total_weight = sum(payment.counterparts.values())
    deltas = {
        account: -sign * (abs(amount) * weight // total_weight) - payment.totals[account]
        for account, weight in payment.counterparts.items()
    }
    return {payment.account: -sum(deltas.values()), **deltas}


def _book_delta(action: Action, account: Account, delta: int, description: str) -> str:
    """Book `delta` on `account`. Return a log line with the old and new balance."""
    if character := account.character:
        label, balance = str(account), character.purse
        action.book_purse(character, account.kind, delta, description)
    else:
        label, balance = "Cash", action.crew.cash
        action.book_cash(account.kind, delta, description)
    return f"{label}: {format_platinum(balance)} → {format_platinum(balance + delta)}"


def adjust_cash(access: CrewAccess, *, amount: int, reason: Reason, payment_key: str = "") -> None:
    """Add `amount` to the payment in event `reason.corrects`, or else to the crew's cash."""
    with begin_action(access) as action:
        action.require_gm("make corrections")
        action.state.require_cash_economy()
        if not amount:
            raise ActionRejectedError("An entry of nothing changes nothing.", code="zero_amount")
        account, description, share_out = Account(None, UNLINKED_KIND), reason.text, None
        deltas, lines = {account: amount}, []
        if payment := _select_payment(action, reason.corrects, payment_key):
            account, description = payment.account, f"Correction: {reason.text}"
            reason = replace(reason, corrects=payment.event.revision)
            deltas, corrected_amount = _compute_deltas(payment, amount), payment.amount + amount
            lines.append(
                f"The payment: {format_platinum(payment.amount)} "
                f"→ {format_platinum(corrected_amount)}"
            )
            if account.kind == "shares" and payment.counterparts:
                share_out = ShareOut(-corrected_amount, tuple(payment.counterparts.values()))
        if not any(deltas.values()):
            raise ActionRejectedError(
                f"{format_platinum(abs(amount))} is too little to change any share.",
                code="amount_too_small",
            )
        lines += [
            _book_delta(action, delta_account, delta, description)
            for delta_account, delta in deltas.items()
            if delta
        ]
        label = account if account.character else "cash"
        text = f"The GM adjusts {label} by {format_platinum(deltas[account], sign=True)}."
        log_correction(action, text, lines, reason, share_out=share_out)
