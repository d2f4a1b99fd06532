from typing import Any

from django import forms

from campaigns.forms.fields import Form, NumberField, TextField
from campaigns.models import Night, Topic
from campaigns.queries import nights


class PageFilterForm(Form):
    q = TextField(label="Search", required=False, widget=forms.SearchInput)
    month = NumberField(required=False, min_value=1, max_value=1_000_000)
    before = forms.IntegerField(
        required=False, min_value=2, max_value=2**62, widget=forms.HiddenInput
    )

    def get_filters(self) -> dict[str, Any]:
        data = self.cleaned_data
        filters = {"search_text": data["q"], "month": data["month"]}
        return {name: value for name, value in filters.items() if value}


class HistoryFilterForm(PageFilterForm):
    topic = forms.ChoiceField(label="Show", required=False)
    night = NumberField(required=False, min_value=1, max_value=1_000_000)

    def __init__(self, data: Any, topics: list[Topic], crew_id: int) -> None:
        super().__init__(data)
        self.crew_id = crew_id
        choices = [(topic.value, topic.label) for topic in topics]
        if Topic.SPEND in topics:
            choices.insert(0, ("die", "Changes of the die"))
        self.fields["topic"].choices = [("", "Everything"), *choices]  # type: ignore[attr-defined]

    def clean_night(self) -> Night | None:
        if not (number := self.cleaned_data["night"]):
            return None
        if night := nights.get_nights(self.crew_id).filter(number=number).first():
            return night
        raise forms.ValidationError(f"This crew has had no night {number}.", code="night_not_found")

    def get_filters(self) -> dict[str, Any]:
        filters, data = super().get_filters(), self.cleaned_data
        if data["night"]:
            filters["revision__range"] = data["night"].revision_range
        if data["topic"]:
            filters |= {"die_after__gt": ""} if data["topic"] == "die" else {"topic": data["topic"]}
        if data["before"]:
            filters["revision__lt"] = data["before"]
        return filters
