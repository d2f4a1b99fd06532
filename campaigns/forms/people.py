"""Forms that select a member, a character or a crew by ID."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.fields import Form

Options = Iterable[tuple[int | str, str]]


class IdChoiceField(forms.IntegerField):
    """A select that accepts any integer, so that the action can explain why an ID is stale."""

    def __init__(self, label: str, options: Options, **kwargs: Any) -> None:
        super().__init__(label=label, widget=forms.Select(choices=list(options)), **kwargs)


class IdChoiceForm(Form):
    def __init__(self, data: Any, label: str, options: Options) -> None:
        super().__init__(data)
        self.fields["to"] = IdChoiceField(label, options)
