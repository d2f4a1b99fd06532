"""Headlines for notable events, such as multiple aces or bankruptcy."""

from typing import NamedTuple

from campaigns.models import Event, Topic
from rules import business
from rules.formatting import format_signed

MIN_ACE_COUNT = 2


class Highlight(NamedTuple):
    tone: str
    headline: str


def _count_aces(event: Event) -> int:
    roll, dice = event.parsed_detail.roll, event.parsed_detail.dice
    face_sequences = (
        [faces for throw in roll.throws[-1:] for faces in (throw.trait, throw.wild)] if roll else []
    )
    face_sequences += [die_result.faces for die_result in dice.dice] if dice else []
    return max(map(len, face_sequences), default=1) - 1


def find_highlight(event: Event) -> Highlight | None:
    if event.undone_by or event.topic in (Topic.UNDO, Topic.CORRECTION):
        return None
    step, count = business.STEPS.get(event.die_after), event.parsed_detail.count
    if step in (business.BANKRUPT, business.LAST_CHANCE):
        return Highlight("grim", "Bankrupt" if step == business.BANKRUPT else "Last chance")
    if (ace_count := _count_aces(event)) >= MIN_ACE_COUNT:
        return Highlight("bright", f"{ace_count} aces running")
    if count is not None:
        tone = "bright" if count > 0 else "grim" if count else "tense"
        return Highlight(
            tone, f"The count is {format_signed(count)}" if count else "Neither side gives"
        )
    if event.topic == Topic.MONTH and event.parsed_detail.dice:
        return Highlight("tense", f"Month {event.month} comes due")
    return None
