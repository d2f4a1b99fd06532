from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.desk import NoteTextForm
from campaigns.forms.fields import Form, TextField
from campaigns.models.base import MAX_STORY_LENGTH


class FavourForm(Form):
    crew_owes = forms.BooleanField(required=False)
    what = TextField(label="What for", max_length=MAX_STORY_LENGTH)


class ContactNoteForm(NoteTextForm):
    secret = forms.BooleanField(required=False)


class MergeForm(Form):
    into = forms.TypedChoiceField(label="Is the same person as", coerce=int)

    stale_choice_messages = {"into": "That contact is gone."}

    def __init__(self, data: Any, contact_choices: Iterable[tuple[int, str]]) -> None:
        super().__init__(data)
        self.fields["into"].choices = [("", "Choose"), *contact_choices]  # type: ignore[attr-defined]
