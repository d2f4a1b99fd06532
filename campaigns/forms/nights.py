from django import forms

from campaigns.forms.fields import Form, TextField
from campaigns.forms.rows import ConflictDetectionMixin
from campaigns.models.nights import MAX_PARAGRAPH_LENGTH


class TitleForm(ConflictDetectionMixin, Form):
    title = TextField(required=False, help_text="Leave it empty for no title.")


class ParagraphForm(Form):
    text = TextField(
        label="Your paragraph",
        max_length=MAX_PARAGRAPH_LENGTH,
        widget=forms.Textarea(attrs={"rows": 7}),
        help_text=f"Everyone can read it. Up to {MAX_PARAGRAPH_LENGTH:,} characters.",
    )


class EditParagraphForm(ConflictDetectionMixin, ParagraphForm):
    pass
