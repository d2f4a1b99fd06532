"""Forms that make or amend a roll."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

from campaigns.forms.fields import (
    FacesField,
    Form,
    HiddenIntegerField,
    NumberField,
    TextField,
    normalize_digits,
)
from campaigns.forms.play import PromptForm
from campaigns.models import Character
from campaigns.models.characters import MAX_MODIFIER
from campaigns.models.crew import SKILL_DICE
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.runner import RollAttempt
from rules import notation
from rules.characters import get_trait_key
from rules.dice import Check, Die, Modifier
from rules.effects import Adjustment
from rules.errors import ActionRejectedError

MAX_ADJUSTMENT_COUNT = 200


def _parse_adjustment(text: str) -> Adjustment:
    """Parse a `state:source:points:label` value, as rendered by the roll templates."""
    match = re.fullmatch(
        r"(on|off):(edge|situation|player|support):(-?[0-9]{1,3}):([^\0]{1,100})", text
    )
    if not match:
        raise forms.ValidationError(
            "That is not one of this roll's modifiers.", code="modifier_unknown"
        )
    source: Any = match[2]
    return Adjustment(Modifier(match[4], int(match[3]), source), match[1] == "on")


class AdjustmentsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, label="Modifiers")

    def to_python(self, value: Any) -> list[Adjustment]:
        return [
            _parse_adjustment(text) for text in dict.fromkeys((value or [])[:MAX_ADJUSTMENT_COUNT])
        ]


class ModifierForm(Form):
    modifier = NumberField(required=False, min_value=-MAX_MODIFIER, max_value=MAX_MODIFIER)
    why = TextField(label="Reason", required=False)

    @property
    def situation(self) -> Modifier | None:
        points, reason = self.cleaned_data.get("modifier"), self.cleaned_data.get("why")
        return (
            Modifier(" ".join((reason or "Situation").split()), points, "situation")
            if points
            else None
        )


class AdjustmentsForm(ModifierForm):
    """The dice and modifier fields of every roll form. `do` is the submit button's value."""

    do = TextField(required=False)
    dice = FacesField()
    # The Edge checkboxes that are checked now, and those that were checked initially.
    ticked = AdjustmentsField()
    starts_ticked = AdjustmentsField()
    # The modifier that the user toggled.
    adjust = AdjustmentsField()

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if data["do"].endswith("typed") and not data["dice"]:
            raise forms.ValidationError("Type what each die showed.", code="face_required")
        if (data["do"] == "modifier" or data["why"]) and not self.situation:
            raise forms.ValidationError(
                "Type the modifier, such as -2 or +1.", code="modifier_required"
            )
        checked, initially_checked = data["ticked"], data["starts_ticked"]
        data["choices"] = [
            *(
                adjustment
                for adjustment in checked
                if adjustment not in initially_checked and adjustment.modifier.source == "edge"
            ),
            *(
                replace(adjustment, on=False)
                for adjustment in initially_checked
                if adjustment not in checked
            ),
            *data["adjust"],
            *([Adjustment(self.situation)] if self.situation else []),
        ]


class AttemptForm(AdjustmentsForm):
    roller = TextField(required=False)

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            data = self.cleaned_data
            data["attempt"] = RollAttempt(data["roller"], data["dice"], data["choices"])
            is_preparing = data["do"] == "modifier" or data["adjust"]
            data["to"] = "help" if data["do"] == "help" else "prepare" if is_preparing else "roll"


class RollForm(PromptForm, AttemptForm):
    pass


class SaleForm(RollForm):
    buyer_die = forms.ChoiceField(choices=SKILL_DICE, required=False)
    buyer_wild = forms.BooleanField(required=False)


class CalledRollForm(AttemptForm):
    secret = forms.BooleanField(required=False)
    die = forms.TypedChoiceField(
        choices=SKILL_DICE, coerce=Die.parse, required=False, empty_value=None
    )


class AmendForm(AdjustmentsForm):
    def clean(self) -> None:
        super().clean()
        if not self.errors:
            data = self.cleaned_data
            reroll = Reroll(free=data["do"].startswith("free"), typed_faces=data["dice"])
            data["amendment"] = data["choices"][0] if data["choices"] else reroll


class AmendPromptRollForm(PromptForm, AmendForm):
    pass


class HelperForm(Form):
    roll = TextField()
    revision = HiddenIntegerField()


class AmendSupportForm(HelperForm, AmendForm):
    throws = HiddenIntegerField()


class SkillForm(AdjustmentsForm):
    character = forms.IntegerField()
    skill = TextField()
    secret = forms.BooleanField(required=False)
    with_help = forms.BooleanField(required=False)

    def clean_skill(self) -> str:
        return get_trait_key(self.cleaned_data["skill"])


class SupportForm(SkillForm):
    roll = TextField()


class TrayForm(AdjustmentsForm):
    character = forms.IntegerField(required=False)
    secret = forms.BooleanField(required=False)
    expression = TextField(label="Dice", required=False)
    quick = TextField(required=False)
    label = TextField(required=False)

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        # A secret-roll command still applies if a quick button overrides the expression.
        expression, has_secret_command = notation.strip_secret_command(
            normalize_digits(data["expression"])
        )
        data["expression"], data["secret"] = (
            data["quick"] or expression,
            data["secret"] or has_secret_command,
        )
        if not data["expression"]:
            raise forms.ValidationError(
                "Type the dice, such as s8+2 or 2d6, or tap a button.", code="expression_required"
            )
        try:
            data["roll"] = notation.parse_notation(data["expression"], data["label"])
        except ActionRejectedError as error:
            raise forms.ValidationError(str(error), code=error.code) from error
        # Only a Wild Card's trait roll belongs to a character.
        if not (isinstance(data["roll"], Check) and data["roll"].wild):
            data["character"] = None


class CallForm(ModifierForm):
    characters = forms.TypedMultipleChoiceField(
        label="Who rolls", coerce=int, widget=forms.CheckboxSelectMultiple
    )
    trait = TextField(widget=forms.TextInput({"list": "traits", "placeholder": "Notice"}))

    field_order = ["trait", "characters"]
    stale_choice_messages = {"characters": "One of them has left the crew list."}

    def __init__(self, data: Any, characters: Sequence[Character]) -> None:
        super().__init__(
            data,
            initial={
                "characters": [character.pk for character in characters if character.player_id]
            },
        )
        choices = [(character.pk, character.name) for character in characters]
        self.fields["characters"].choices = choices  # type: ignore[attr-defined]

    def clean_trait(self) -> str:
        if not get_trait_key(trait := " ".join(self.cleaned_data["trait"].split())):
            raise forms.ValidationError(
                "Name a trait, such as Notice or Vigor.", code="trait_required"
            )
        return trait
