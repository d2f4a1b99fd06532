from campaigns.actions import secrets
from campaigns.models import Note
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


def test_concurrent_note_edit_reports_conflict(game):
    secrets.write_note(game.gm, text="First")
    note = Note.objects.get().pk
    form = parse_form_data(game.get_html(game.gm, "rewrite_note", note), "form") | {"text": "Third"}
    secrets.edit_note(game.gm, note_id=note, text="Second")
    response = game.post(game.gm, "rewrite_note", note, **form)
    assert_rejected(response, "edit_conflict", "Second")
    assert Note.objects.get().text == "Second"
    game.post(game.gm, "rewrite_note", note, **parse_form_data(response.text, "form"))
    assert Note.objects.get().text == "Third"
