"""Formats a recap as Discord messages."""

import re
import textwrap
from collections.abc import Iterator
from datetime import datetime

from campaigns.queries.recap import Recap

MAX_MESSAGE_LENGTH = 2000
# Short enough to fit a message, with its heading, when every character is escaped.
MAX_CHUNK_LENGTH = 900


def escape_discord_markdown(text: str) -> str:
    """Escape formatting, lists, links, emoji codes and mentions in one line of `text`."""
    escaped = re.sub(r"[\\*_~`|<>#\[\]]|:(?!\s|$)|^[-+]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)\.", r"\1\\.", escaped).replace("@", "@\u200b")


def count_utf16_units(text: str) -> int:
    """Return the UTF-16 length of `text`, which is never less than its code point count."""
    return len(text.encode("utf-16-le")) // 2


def _split_text(text: str, prefix: str = "") -> list[str]:
    wrapped = textwrap.wrap(" ".join(text.split()), MAX_CHUNK_LENGTH, break_on_hyphens=False)
    return [prefix + escape_discord_markdown(chunk) for chunk in wrapped]


def _generate_blocks(recap: Recap) -> Iterator[str]:
    """Yield the blocks of `recap`. A block must not be split across messages."""
    sections = {
        heading: [chunk for sentence in sentences for chunk in _split_text(sentence)]
        for heading, sentences in recap.sections.items()
    }
    sections["The ship's log"] = [
        chunk
        for paragraph in recap.paragraphs
        for line in (*paragraph.text.splitlines(), f"— {paragraph.author}")
        for chunk in _split_text(line, "> ")
    ]
    for heading, lines in sections.items():
        if lines:
            yield f"\n**{heading}**\n{lines[0]}"
            yield from lines[1:]


def build_messages(
    title: str, timestamp: datetime | None, recap: Recap, status_line: str
) -> list[str]:
    """Return `recap` as messages within MAX_MESSAGE_LENGTH, ending with `status_line`."""
    # Discord shows a timestamp as a date in each reader's own zone.
    date = f" · <t:{timestamp.timestamp():.0f}:D>" if timestamp else ""
    messages = [f"**{escape_discord_markdown(' '.join(title.split()))}**{date}"]
    for block in [
        *(list(_generate_blocks(recap)) or ["Nothing to report."]),
        "\n" + _split_text(status_line)[0],
    ]:
        if count_utf16_units(messages[-1]) + 1 + count_utf16_units(block) > MAX_MESSAGE_LENGTH:
            messages.append(block.lstrip("\n"))
        else:
            messages[-1] += f"\n{block}"
    return messages
