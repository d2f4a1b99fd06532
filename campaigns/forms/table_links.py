import re
from typing import Any

from django import forms

from campaigns.forms.fields import Form, TextField
from campaigns.models.table_links import MAX_URL_LENGTH, WEB_URL_VALIDATOR


class UrlField(TextField):
    widget = forms.TextInput(attrs={"inputmode": "url", "autocapitalize": "none"})

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        # Mobile keyboards capitalize the first letter, and address bars omit the scheme.
        if re.match(r"[\w-]+(\.[\w-]+)+(/|$)", text):
            return f"https://{text}"
        return re.sub(r"(?i)^https?:", lambda scheme: scheme[0].lower(), text)


class LinkForm(Form):
    title = TextField(help_text="Such as “Slang of the 'Verse”.")
    address = UrlField(max_length=MAX_URL_LENGTH, validators=[WEB_URL_VALIDATOR])
