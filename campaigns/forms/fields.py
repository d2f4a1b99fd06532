"""Base form classes, and fields that normalize typed or pasted input."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms
from django.db import models
from django.forms.renderers import Jinja2

from campaigns.models.base import MAX_NAME_LENGTH
from rules import money
from rules.errors import ActionRejectedError
from rules.jobs import JOB_KINDS

# Byte-order marks and zero-width spaces arrive with pasted text.
INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\ufeff\u200b"))


def clean_text(value: object) -> str:
    return "" if value is None else str(value).translate(INVISIBLE_CHARACTERS).strip()


def normalize_digits(value: object) -> str:
    """Convert full-width digits, minus signs and en dashes to ASCII."""
    text = unicodedata.normalize("NFKC", clean_text(value))
    return text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")


class TextField(forms.CharField):
    def __init__(self, *, max_length: int = MAX_NAME_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_python(self, value: Any) -> str | None:
        return super().to_python(clean_text(value).replace("\r\n", "\n"))


class LinesField(TextField):
    """A textarea that cleans to a list of its non-empty lines."""

    widget = forms.Textarea(attrs={"rows": 3})

    def __init__(
        self, *, max_line_length: int = MAX_NAME_LENGTH, max_lines: int = 50, **options: Any
    ) -> None:
        self.max_line_length, self.max_lines = max_line_length, max_lines
        super().__init__(max_length=(max_line_length + 2) * max_lines, required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)

    def clean(self, value: Any) -> list[str]:
        lines = [line.strip() for line in super().clean(value).splitlines() if line.strip()]
        if len(lines) > self.max_lines or any(len(line) > self.max_line_length for line in lines):
            raise forms.ValidationError(
                f"The limit is {self.max_lines} lines of {self.max_line_length} characters each.",
                code="line_limit",
            )
        return lines


class NumberField(forms.IntegerField):
    """An integer in a text input. Mobile number inputs hide the sign keys and drop invalid text."""

    widget = forms.TextInput
    unit = ""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        is_non_negative = isinstance(self.min_value, int) and self.min_value >= 0
        return {"autocomplete": "off"} | ({"inputmode": "numeric"} if is_non_negative else {})

    def to_python(self, value: Any) -> int | None:
        text = normalize_digits(value)
        if len(text) > 40 or "\0" in text:
            raise forms.ValidationError(
                f"Type a whole number, up to the limit of {money.MAX_AMOUNT:,}.",
                code="not_a_number",
            )
        try:
            return self.parse_text(text) if text else None
        except ActionRejectedError as error:
            raise forms.ValidationError(str(error), code=error.code) from error

    def parse_text(self, text: str) -> int:
        # Accept a unit suffix that appears in the label or in `self.unit`: 10%, 60 tons.
        unit_match = re.search(r"(?i)(%|ton|week|day|passenger|dose)s?$", text)
        is_expected_unit = (
            unit_match and unit_match[1].lower() in f"{self.label} {self.unit}".lower()
        )
        return money.parse_integer(
            text[: unit_match.start()] if unit_match and is_expected_unit else text
        )


class AmountField(NumberField):
    def parse_text(self, text: str) -> int:
        return money.parse_amount(text)


class HiddenIntegerField(forms.IntegerField):
    widget = forms.HiddenInput


class FacesField(forms.Field):
    """The faces entered for each physical die. An empty list means that the server rolls."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, label="Dice")

    def to_python(self, value: Any) -> list[str]:
        face_texts = [clean_text(text) for text in value or ()]
        if any(len(text) > 200 or "\0" in text for text in face_texts):
            raise forms.ValidationError(
                "Type only the faces, in up to 200 characters.", code="faces_invalid"
            )
        return face_texts if any(face_texts) else []


def build_form_field(field: models.Field[Any, Any], **options: Any) -> Any:
    if not field.choices and isinstance(field, models.CharField | models.TextField):
        options["form_class"] = TextField
    elif not field.choices and isinstance(field, models.IntegerField):
        options["form_class"] = AmountField if field.name == "rate" else NumberField
    return field.formfield(**options)


def build_form_fields(model: type[models.Model], *names: str) -> dict[str, forms.Field]:
    """Build form fields for `names` of `model`. No ModelForm: actions save the values."""
    return forms.fields_for_model(model, names, formfield_callback=build_form_field)


def set_quantity_unit(form: forms.BaseForm) -> None:
    """Make the `quantity` field accept the unit suffix of the selected job kind."""
    quantity, kind = form.fields["quantity"], JOB_KINDS.get(form["kind"].data)
    if kind and isinstance(quantity, NumberField):
        quantity.unit = kind.unit


class ChoiceMessagesMixin(forms.BaseForm):
    """Replace Django's choice errors. An invalid choice usually means that the form is stale."""

    # Maps a field name to the message for a choice that is no longer available.
    stale_choice_messages: ClassVar[Mapping[str, str]] = {}

    def full_clean(self) -> None:
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                reason = self.stale_choice_messages.get(name, "That is not on the list now.")
                field.error_messages["invalid_choice"] = f"{reason} Choose again."
                field.error_messages["required"] = "Choose one from the list."
        super().full_clean()


class Form(ChoiceMessagesMixin, forms.Form):
    default_renderer = Jinja2()
