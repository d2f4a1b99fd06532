"""Transactions on a character's purse."""

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Character, Topic
from campaigns.models.ledger import PURSE_KINDS
from rules.errors import ActionRejectedError
from rules.formatting import append_reason, format_platinum


def _get_purse_holder(action: Action, character_id: int) -> Character:
    """Return a character that the actor controls, including one who has left the crew."""
    action.state.require_cash_economy()
    character: Character | None = action.crew.characters.filter(pk=character_id).first()
    if character is None:
        raise ActionRejectedError(
            "That character is not on the crew list.", code="character_not_found"
        )
    if not action.access.controls_character(character):
        raise ActionRejectedError(
            f"Only {character}'s player and the GM move that purse.",
            code="character_owner_required",
        )
    return character


def book_purse_entry(access: CrewAccess, *, character_id: int, amount: int, why: str = "") -> None:
    """Book `amount`: positive for income, negative for an expense."""
    with begin_action(access) as action:
        character, is_income = _get_purse_holder(action, character_id), amount > 0
        if is_income:
            action.require_money_permission()
        kind = "income" if is_income else "expense"
        action.book_purse(character, kind, amount, why or PURSE_KINDS[kind])
        text = f"{character} {'earns' if is_income else 'spends'} {format_platinum(abs(amount))}"
        action.log_event(Topic.CASH, append_reason(text, why))


def transfer_money(
    access: CrewAccess, *, character_id: int, to: int | None, amount: int, why: str = ""
) -> None:
    """Transfer `amount` to the character whose id is `to` or, if None, to the crew's cash."""
    with begin_action(access) as action:
        sender, suffix = _get_purse_holder(action, character_id), f": {why}" if why else ""
        if to == sender.pk:
            raise ActionRejectedError(f"That is {sender}'s own purse.", code="same_purse")
        if to is None:
            action.book_purse(sender, "chipped_in", -amount, f"To {action.state.ship}{suffix}")
            action.book_cash("chipped_in", amount, f"From {sender}{suffix}")
            text = f"{sender} chips in {format_platinum(amount)}"
        else:
            recipient = action.state.get_character(to)
            action.book_purse(sender, "gift", -amount, f"To {recipient}{suffix}")
            action.book_purse(recipient, "gift", amount, f"From {sender}{suffix}")
            text = f"{sender} gives {recipient} {format_platinum(amount)}"
        action.log_event(Topic.CASH, append_reason(text, why))
