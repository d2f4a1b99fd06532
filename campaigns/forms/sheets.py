"""Forms that edit a character sheet."""

from typing import Any

from django import forms

from campaigns.forms.fields import Form, NumberField, TextField, normalize_digits
from campaigns.models.characters import MAX_MODIFIER, MAX_TRAIT_COUNT, SHEET_LIST_TYPES, CustomEdge
from rules import stat_block
from rules.characters import MAX_FATIGUE, MAX_WOUNDS, get_trait_key
from rules.dice import Die
from rules.edges import PRESETS, fold_name
from rules.errors import ActionRejectedError


class NameField(TextField):
    def clean(self, value: Any) -> str:
        name = " ".join(super().clean(value).split())
        if name and not fold_name(name):
            raise forms.ValidationError(
                "A name needs a letter or a digit.", code="name_not_alphanumeric"
            )
        return name


class NameListField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [NameField().clean(name) for name in value or ()]


class ConditionForm(Form):
    wounds = NumberField(required=False, min_value=0, max_value=MAX_WOUNDS)
    fatigue = NumberField(required=False, min_value=0, max_value=MAX_FATIGUE)


class TraitForm(Form):
    name = NameField(label="Trait")
    die = TextField()

    def clean_die(self) -> Die:
        try:
            return stat_block.parse_trait_die(normalize_digits(self.cleaned_data["die"]))
        except ActionRejectedError as error:
            raise forms.ValidationError(str(error), code=error.code) from error


class EdgeForm(Form):
    preset = forms.ChoiceField(choices={name: name for name in PRESETS}, required=False)
    name = NameField(required=False)

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(
                "Choose one from the list, or type a name.", code="name_required"
            )


class EffectForm(Form):
    name = NameField()
    modifier = NumberField(required=False, min_value=-MAX_MODIFIER, max_value=MAX_MODIFIER)
    benny_bonus = NumberField(
        label="Bonus on a Benny", required=False, min_value=-MAX_MODIFIER, max_value=MAX_MODIFIER
    )
    free_reroll = forms.BooleanField(required=False)
    ticked = forms.BooleanField(required=False)
    on = NameListField(label="Traits", required=False)
    other = NameField(label="Another trait", required=False)

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if not (data["modifier"] or data["benny_bonus"] or data["free_reroll"]):
            raise forms.ValidationError(
                "Give it a modifier, a free reroll or a bonus on a Benny.", code="effect_empty"
            )
        trait_names = (*data["on"], *map(str.strip, data["other"].split(",")))
        traits_by_key = {get_trait_key(name): name for name in trait_names if get_trait_key(name)}
        if len(traits_by_key) > MAX_TRAIT_COUNT:
            raise forms.ValidationError(
                f"An effect is on at most {MAX_TRAIT_COUNT} traits.", code="effect_trait_limit"
            )
        data["effect"] = CustomEdge(
            data["name"],
            tuple(traits_by_key.values()),
            data["modifier"] or 0,
            data["ticked"],
            data["free_reroll"],
            data["benny_bonus"] or 0,
        )


class RemovalForm(Form):
    part = forms.ChoiceField(choices={name: name for name in SHEET_LIST_TYPES})
    name = forms.CharField(strip=False)


class PasteForm(Form):
    # No `max_length`: browsers would silently truncate a long paste.
    text = forms.CharField(
        label="Stat block",
        help_text=f"Up to {stat_block.MAX_TEXT_LENGTH:,} characters.",
        widget=forms.Textarea(
            {
                "rows": 6,
                "spellcheck": "false",
                "placeholder": "Attributes: Smarts d8, Spirit d6\n"
                "Skills: Notice d6, Persuasion d8\nEdges: Charismatic, Elan",
            }
        ),
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"].replace("\r\n", "\n")
        try:
            self.block = stat_block.parse_stat_block(text)
        except ActionRejectedError as error:
            raise forms.ValidationError(str(error), code=error.code) from error
        return text
