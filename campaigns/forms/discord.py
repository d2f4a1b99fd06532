from django import forms

from campaigns.discord import address
from campaigns.forms.fields import Form, TextField
from rules.errors import ActionRejectedError


class WebhookForm(Form):
    # A password input, so that neither the server nor a browser draft repopulates the URL.
    url = TextField(
        label="Webhook URL",
        max_length=400,
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "off"}),
    )
    sends = forms.ChoiceField(
        label="Send",
        choices=[("all", "All public play"), ("books", "Only what changes the books")],
        required=False,
    )

    def clean_url(self) -> address.WebhookAddress | None:
        try:
            return address.parse_webhook_url(url) if (url := self.cleaned_data["url"]) else None
        except ActionRejectedError as error:
            raise forms.ValidationError(str(error), code=error.code) from None
