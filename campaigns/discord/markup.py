"""Formats events as Discord Markdown."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from campaigns.models import Event, Topic
from campaigns.queries.recap_markup import (
    MAX_MESSAGE_LENGTH,
    count_utf16_units,
    escape_discord_markdown,
)
from rules.dice import DEFAULT_TARGET, PlainRoll, TraitRoll
from rules.formatting import format_platinum, format_signed
from rules.receipts import Receipt

# Short enough to fit a message when every character is escaped.
MAX_CHUNK_LENGTH = 900
MAX_LINE_COUNT = 12
TOPIC_ICONS = {Topic.UNDO: "↩️", Topic.REDO: "↪️"}


def split_text(text: str) -> list[str]:
    """Collapse whitespace, wrap `text` at `MAX_CHUNK_LENGTH`, and escape each chunk."""
    chunks = textwrap.wrap(" ".join(text.split()), MAX_CHUNK_LENGTH, break_on_hyphens=False)
    return [escape_discord_markdown(chunk) for chunk in chunks]


def _format_faces(sides: int, faces: Sequence[int]) -> str:
    return f"d{sides}: {'+'.join(map(str, faces))}{' (aced)' if faces[1:] else ''}"


def _format_trait_roll(roll: TraitRoll) -> Iterator[str]:
    check = roll.check
    # Earlier throws were sent with their own events. Include the latest and the counted one.
    for index in sorted({roll.counts, len(roll.throws) - 1}):
        throw, verdict = roll.throws[index], roll.verdicts[index]
        dice = [_format_faces(check.die.sides, throw.trait)]
        if throw.wild:
            dice.append(f"Wild {_format_faces(check.wild, throw.wild)}")
        bonus_text = (
            f"{verdict.kept_die_total} {format_signed(verdict.bonus)} = " if verdict.bonus else ""
        )
        notes = (
            throw.benny and ", ".join(["Benny", *map(str, check.on_a_benny)]),
            throw.free and f"free: {throw.free}",
            throw.typed and "physical dice",
            roll.throws[1:] and ("counts" if index == roll.counts else "set aside"),
        )
        total = f"{', '.join(dice)} → {bonus_text}{verdict.outcome.total}"
        yield " · ".join([total, *(note for note in notes if isinstance(note, str) and note)])
    modifiers = [str(modifier) for modifier in check.modifiers]
    if check.die.bonus:
        modifiers.insert(0, f"{format_signed(check.die.bonus)} as part of {check.die}")
    if check.target != DEFAULT_TARGET:
        modifiers.append(f"target {check.target}")
    if modifiers:
        yield f"With {', '.join(modifiers)}"


def _format_plain_roll(roll: PlainRoll) -> str:
    dice = ", ".join(_format_faces(die.sides, die.faces) for die in roll.dice)
    return f"{dice} · physical dice" if roll.typed else dice


def _format_receipt(receipt: Receipt) -> Iterator[str]:
    for line in (*receipt.earnings, *receipt.deductions):
        yield f"{line.label}: {format_platinum(line.amount)}"
    yield f"{'Take-home' if receipt.net >= 0 else 'Loss'}: {format_platinum(receipt.net)}"


def _format_details(event: Event) -> Iterator[str]:
    detail = event.parsed_detail
    if detail.roll:
        yield from _format_trait_roll(detail.roll)
    if detail.dice:
        yield _format_plain_roll(detail.dice)
    if detail.receipt:
        yield from _format_receipt(detail.receipt)
    yield from detail.lines[:MAX_LINE_COUNT]
    if omitted_count := len(detail.lines[MAX_LINE_COUNT:]):
        yield f"History has {omitted_count} more."
    if event.die_after:
        yield f"Business die: {event.die_before} → {event.die_after}"


def pack_blocks(blocks: Iterable[str]) -> list[str]:
    """Join consecutive `blocks` into messages of at most `MAX_MESSAGE_LENGTH` UTF-16 units."""
    messages: list[str] = []
    for block in blocks:
        if (
            messages
            and count_utf16_units(messages[-1]) + 1 + count_utf16_units(block) <= MAX_MESSAGE_LENGTH
        ):
            messages[-1] += f"\n{block}"
        else:
            messages.append(block)
    return messages


def format_event(event: Event) -> list[str]:
    """Return `event` as one text block, or several if it exceeds `MAX_MESSAGE_LENGTH`."""
    icon = (
        "🎲"
        if event.parsed_detail.roll or event.parsed_detail.dice
        else TOPIC_ICONS.get(Topic(event.topic), "•")
    )
    lines = [f"{icon} {chunk}" for chunk in split_text(event.text)]
    lines += [f"> {chunk}" for line in _format_details(event) for chunk in split_text(line)]
    return pack_blocks(lines)
