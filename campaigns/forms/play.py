from typing import Any

from django import forms

from campaigns.forms.fields import Form, HiddenIntegerField, TextField
from campaigns.models.base import MAX_NAME_LENGTH, MAX_STORY_LENGTH
from rules.business import LAST_CHANCE, BusinessState


class PromptForm(Form):
    question = HiddenIntegerField()


class IdListField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [forms.IntegerField().clean(raw_id) for raw_id in value or ()]


class LossesForm(PromptForm):
    upgrades = IdListField(required=False)
    characters = IdListField(required=False)
    story = TextField(label="What was lost", max_length=MAX_STORY_LENGTH, required=False)


class UndoForm(Form):
    revision = HiddenIntegerField()
    campaign_wide = forms.BooleanField(required=False)


class BennyGiftForm(Form):
    count = forms.TypedChoiceField(choices={"1": "give", "-1": "take"}, coerce=int)


class BusinessOptionForm(Form):
    """A spend or a loan."""

    STORY_LABELS = {
        "upgrade": "What is the upgrade?",
        "astrogation": "What did the crew buy?",
        "hire": "Who is hired, or what is the gear?",
        "minor_repairs": "What is repaired?",
        "major_repairs": "What is repaired?",
        "cargo_hold": "What is in the hold?",
    }

    story = TextField(label="The lender's name", max_length=MAX_NAME_LENGTH, required=False)
    gear = forms.BooleanField(label="This is gear: nobody joins the crew", required=False)
    confirmed = forms.BooleanField(label="Yes, put the crew on its last chance", required=False)

    def __init__(self, data: Any, option_key: str, resulting_state: BusinessState | None) -> None:
        super().__init__(data)
        self.fields["story"].label = self.STORY_LABELS.get(option_key, self.fields["story"].label)
        if option_key != "hire":
            del self.fields["gear"]
        if not resulting_state or resulting_state.step != LAST_CHANCE:
            del self.fields["confirmed"]


class ShipForm(Form):
    name = TextField(label="The new ship's name")
