from campaigns.actions import members, nights, undo
from campaigns.models import Paragraph
from campaigns.queries import nights as queries
from tests.campaigns.helpers import book_reward
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected, get_rejection_code, raises_rejection


def test_undo_skips_titles_and_paragraphs(game):
    book_reward(game)
    with raises_rejection("gm_required"):
        nights.set_title(game.player, number=1, title="Mine")
    game.post(game.gm, "title_night", 1, title="<b>The train job</b>")
    game.post(game.player, "add_paragraph", 1, text="We ran.")
    undo.undo_action(game.gm)
    assert game.crew.cash == 0
    page = game.get_html(game.player, "night", 1)
    assert "Night 1: &lt;b&gt;The train job" in page
    assert "We ran." in page


def test_only_author_and_gm_can_edit_paragraph(game):
    book_reward(game)
    nights.add_paragraph(game.player, number=1, text="We ran.")
    pk, other = Paragraph.objects.get().pk, game.add_member()
    assert game.post(other, "rewrite_paragraph", pk, text="Mine").status_code == 403
    with raises_rejection("author_required"):
        nights.delete_paragraph(other, paragraph_id=pk)
    form = parse_form_data(game.get_html(game.player, "rewrite_paragraph", pk), "form")
    nights.edit_paragraph(game.gm, paragraph_id=pk, text="We fled.")
    response = game.post(game.player, "rewrite_paragraph", pk, **form | {"text": "We walked."})
    assert get_rejection_code(response) == "edit_conflict"
    members.remove_member(game.gm, member_id=game.player.member.pk)
    assert "We fled." in game.get_html(other, "recap")
    game.post(game.gm, "strike_paragraph", pk)
    assert "We fled." not in game.get_html(other, "recap")


def test_paragraph_length_and_count_are_limited(game, monkeypatch):
    book_reward(game)
    monkeypatch.setattr(queries, "MAX_PARAGRAPH_COUNT", 1)
    assert_rejected(game.post(game.player, "add_paragraph", 1, text="x" * 4001), "max_length", 4000)
    nights.add_paragraph(game.player, number=1, text="One")
    assert_rejected(game.post(game.player, "add_paragraph", 1, text="Two"), "paragraph_limit", 1)
