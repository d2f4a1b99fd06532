"""Cash transactions without a job: manual ledger entries and shares."""

from collections.abc import Mapping, Sequence

from campaigns.actions.damage import repair_selected
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import EventDetail, Topic
from campaigns.models.history import ShareOut
from campaigns.models.ledger import ENTRY_KINDS
from rules import money
from rules.formatting import append_reason, format_count, format_platinum


def _require_funds(action: Action, cost: int) -> None:
    """Require permission to move cash and, unless the actor is a GM, a balance of `cost`."""
    action.require_money_permission()
    action.state.require_cash_economy()
    if cost > 0 and not action.access.is_gm:
        money.require_cash(action.crew.cash, cost)


def book_entry(
    access: CrewAccess, *, kind: str, amount: int, why: str = "", mends: Sequence[int] = ()
) -> None:
    """Book the signed `amount`. `mends` lists the ids of the damage that it repairs."""
    with begin_action(access) as action:
        _require_funds(action, -amount)
        repair_lines = repair_selected(action, mends) if mends else []
        action.book_cash(kind, amount, why or ENTRY_KINDS[kind])
        text = f"{ENTRY_KINDS[kind]}, {format_platinum(amount, sign=True)}"
        action.log_event(
            Topic.CASH, append_reason(text, why), EventDetail(lines=tuple(repair_lines))
        )


def pay_shares(access: CrewAccess, *, amount: int, parts: Mapping[int, int]) -> None:
    """Divide `amount` among purses. `parts` maps each character id to its number of parts."""
    with begin_action(access) as action:
        _require_funds(action, amount)
        shares, remainder = money.divide_shares(amount, list(parts.values()))
        lines, paid_parts = [], []
        for (character_id, part_count), share in zip(parts.items(), shares, strict=True):
            character = action.state.get_character(character_id)
            action.update_row(character, parts=part_count)
            if share:
                paid_parts.append(part_count)
                action.book_purse(
                    character, "shares", share, f"A share of {format_platinum(amount)}"
                )
                action.book_cash("shares", -share, f"Share for {character}")
                lines.append(
                    f"{character}: {format_platinum(share)} for {format_count(part_count, 'part')}"
                )
        if remainder:
            lines.append(f"{format_platinum(remainder)} is left over and stays with the ship")
        detail = EventDetail(lines=tuple(lines), share_out=ShareOut(amount, tuple(paid_parts)))
        action.log_event(Topic.CASH, f"{format_platinum(amount)} is shared out.", detail)
