from collections.abc import Sequence
from typing import Any

from django import forms

from campaigns.forms.fields import AmountField, Form, NumberField, TextField, normalize_digits
from campaigns.forms.history import PageFilterForm
from campaigns.models import Character, Damage
from campaigns.models.base import MAX_STORY_LENGTH
from campaigns.models.ledger import ENTRY_KINDS, EXPENSE_KINDS, INCOME_KINDS, PURSE_KINDS


class EntryForm(Form):
    kind = forms.ChoiceField(choices={"Money out": EXPENSE_KINDS, "Money in": INCOME_KINDS})
    amount = AmountField(help_text="The kind says which way it goes, so no sign is needed.")
    why = TextField(label="What for", max_length=MAX_STORY_LENGTH, required=False)
    mends = forms.TypedMultipleChoiceField(
        label="Repairs that mend", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    stale_choice_messages = {"mends": "Some of that has been mended already."}

    def __init__(self, data: Any, damage: Sequence[Damage], kind: str = "") -> None:
        super().__init__(
            data,
            initial={
                "kind": kind,
                "mends": [damage_row.pk for damage_row in damage if kind == "repairs"],
            },
        )
        choices = [(damage_row.pk, damage_row.description) for damage_row in damage]
        self.fields["mends"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if data["mends"] and data["kind"] != "repairs":
            self.add_error(
                "kind",
                forms.ValidationError(
                    "Only an entry for Repairs mends damage.", code="repair_kind_required"
                ),
            )
            return
        is_expense, kind_label = data["kind"] in EXPENSE_KINDS, ENTRY_KINDS[data["kind"]]
        if not data["amount"]:
            self.add_error(
                "amount",
                forms.ValidationError("An entry of nothing changes nothing.", code="zero_amount"),
            )
        elif normalize_digits(self.data["amount"]).startswith("+" if is_expense else "-"):
            direction = "out" if is_expense else "in"
            self.add_error(
                "amount",
                forms.ValidationError(
                    f"{kind_label} is money {direction}. Drop the sign, or change the kind.",
                    code="amount_sign_mismatch",
                ),
            )
        else:
            data["amount"] = abs(data["amount"]) * (-1 if is_expense else 1)


class SharesForm(Form):
    amount = AmountField(label="Amount to share out", min_value=1)

    def __init__(self, data: Any, characters: Sequence[Character]) -> None:
        super().__init__(data)
        self.characters = characters
        # If no character has a player, all of them get a share by default.
        played_characters = [
            character for character in characters if character.player_id
        ] or characters
        for character in characters:
            initial_parts = (
                int(character in played_characters) if character.parts is None else character.parts
            )
            self.fields[f"parts_{character.pk}"] = NumberField(
                label=f"Parts for {character}",
                required=False,
                min_value=0,
                max_value=1000,
                initial=initial_parts,
            )

    @property
    def parts(self) -> dict[int, int]:
        return {
            character.pk: self.cleaned_data[f"parts_{character.pk}"] or 0
            for character in self.characters
        }


class PurseForm(Form):
    """`do` is "spend", "earn", "ship", or the recipient's character ID."""

    amount = AmountField(min_value=1)
    do = forms.ChoiceField(label="What happens")
    why = TextField(label="What for", max_length=MAX_STORY_LENGTH, required=False)

    stale_choice_messages = {"do": "That character has left the crew."}

    def __init__(self, data: Any, recipients: Sequence[Character], *, can_earn: bool) -> None:
        super().__init__(data)
        self.fields["do"].choices = [  # type: ignore[attr-defined]
            ("spend", "Spend it"),
            *[("earn", "Earn it")] * can_earn,
            ("ship", "Chip in to the ship"),
            *((str(recipient.pk), f"Give it to {recipient}") for recipient in recipients),
        ]


class LedgerFilterForm(PageFilterForm):
    topic = forms.ChoiceField(label="Show", required=False)
    purse = forms.TypedChoiceField(label="Whose", required=False, coerce=int, empty_value=None)

    def __init__(self, data: Any, holders: Sequence[Character]) -> None:
        super().__init__(data)
        purse_choices = [("", "The ship"), *((str(holder.pk), holder.name) for holder in holders)]
        self.fields["purse"].choices = purse_choices  # type: ignore[attr-defined]
        # A kind from the other ledger (ship or purse) is valid, and matches no rows.
        self.kinds = PURSE_KINDS if data.get("purse") else ENTRY_KINDS
        selected_kind = {
            key: name
            for key, name in (PURSE_KINDS | ENTRY_KINDS).items()
            if key == data.get("topic")
        }
        self.fields["topic"].choices = {"": "All kinds", **selected_kind, **self.kinds}  # type: ignore[attr-defined]

    def get_filters(self) -> dict[str, Any]:
        filters = {"kind": self.cleaned_data["topic"], "pk__lt": self.cleaned_data["before"]}
        filters["character"] = self.cleaned_data["purse"]
        return super().get_filters() | {name: value for name, value in filters.items() if value}
