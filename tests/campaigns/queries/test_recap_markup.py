import re

from campaigns.actions import cash, nights
from campaigns.queries.recap_markup import count_utf16_units, escape_discord_markdown
from tests.campaigns.helpers import get_recap_messages


def test_recap_is_dated_and_page_has_no_markdown(game):
    cash.book_entry(game.gm, kind="reward", amount=5, why="snake_oil <i>")
    timestamp = game.events.last().at
    assert f"{timestamp:%Y-%m-%d}" in (page := game.get_text(game.player, "recap"))
    assert "snake_oil <i>" in page
    assert not re.search(r"\*\*|\\", page)
    assert f"<t:{timestamp.timestamp():.0f}:D>" in get_recap_messages(game)[0]


def test_mentions_and_markdown_are_escaped():
    text = "@everyone <@&1> **b** _i_ ||s|| `c` [l](https://x.example) :smile: \\* # h"
    assert escape_discord_markdown(text) == (
        "@\u200beveryone \\<@\u200b&1\\> \\*\\*b\\*\\* \\_i\\_ \\|\\|s\\|\\| \\`c\\` "
        "\\[l\\](https\\://x.example) \\:smile: \\\\\\* \\# h"
    )
    assert [escape_discord_markdown(text) for text in ("- a", "12. b", "-# c")] == [
        "\\- a",
        "12\\. b",
        "\\-\\# c",
    ]


def test_long_recap_is_split_within_message_limit_without_loss(game):
    cash.book_entry(game.gm, kind="reward", amount=5)
    nights.set_title(game.gm, number=1, title="@here")
    for text in ("*" * 4000, "🚀" * 4000, "one\n# two\n\n- three"):
        nights.add_paragraph(game.player, number=1, text=text)
    messages = get_recap_messages(game)
    full_text = "\n".join(messages)
    assert max(map(count_utf16_units, messages)) <= 2000
    assert (full_text.count("\\*"), full_text.count("🚀"), full_text.count("@here")) == (
        4000,
        4000,
        0,
    )
    assert "> one\n> \\# two\n> \\- three" in full_text
