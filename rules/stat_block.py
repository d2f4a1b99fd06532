"""Parse a pasted stat block: dice from Attributes and Skills, names from Edges and Hindrances."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rules import edge_names
from rules.characters import SKILLS, get_trait_key
from rules.dice import TRAIT_SIDES, Die
from rules.edges import PRESETS, fold_name
from rules.errors import ActionRejectedError
from rules.pasted_text import (
    BRACKET_PATTERN,
    DIE_PATTERN,
    is_prose,
    mask_brackets,
    normalize_pasted_text,
    split_sections,
)

MAX_TEXT_LENGTH = 20_000
MAX_NAME_LENGTH = 80

_LINKED_ATTRIBUTE = r"(?i)\((?:agi|agility|sma|smarts|spi|spirit|str|strength|vig|vigou?r|core)\)"


@dataclass
class StatBlock:
    # Maps each trait key to its display name and die.
    traits: dict[str, tuple[str, Die]] = field(default_factory=dict)
    # Presets use their canonical name. Other names keep their pasted spelling.
    edges: list[str] = field(default_factory=list)
    # Messages about ambiguous or skipped input.
    warnings: list[str] = field(default_factory=list)

    @property
    def presets(self) -> list[str]:
        return sorted(name for name in self.edges if name in PRESETS)


def _normalize_name(name: str) -> str:
    name = " ".join(name.split()).strip(" :-|")
    is_single_case = name.isupper() or name.islower()
    return re.sub(r"\w[\w']*", lambda word: word[0].capitalize(), name) if is_single_case else name


def _find_dice(text: str) -> Iterator[tuple[list[str], re.Match[str]]]:
    """Yield the names before each die, and the die's match. The last name is the die's trait."""
    text = re.sub(_LINKED_ATTRIBUTE, " ", text)
    if not re.search(DIE_PATTERN, mask_brackets(text)):
        text = re.sub(rf"\(({DIE_PATTERN})\)", r" \1 ", text)
    # Reorder "d8 Agility" to "Agility d8".
    if re.match(rf"[\s•]*{DIE_PATTERN}", text):
        text = re.sub(rf"({DIE_PATTERN})((?:(?!{DIE_PATTERN})[^,;•\n])*)", r"\5 \1,", text)
    text = re.sub(r"\|\s?(?=1?[dD][0-9])", " ", text)
    masked, start = mask_brackets(text), 0
    for die_match in re.finditer(DIE_PATTERN, masked):
        prefix = masked[start : die_match.start()]
        if is_prose(prefix) or re.search(r"(?i)(?<!knowledge)(?<!language):\s*[^\s:]", prefix):
            return
        # Skip any bracketed remark that belongs to the previous die.
        remark = re.match(rf"(?:\s*{BRACKET_PATTERN})*", prefix)
        parts = re.compile(r"[^,;•|/.]+").finditer(
            masked, start + len(remark[0] if remark else ""), die_match.start()
        )
        names = (
            re.sub(r"(?i)^\W*(?:and\s|[0-9]+\s)?", "", text[slice(*part.span())]) for part in parts
        )
        yield [_normalize_name(name) for name in names if fold_name(name)], die_match
        start = die_match.end()


def _parse_traits(block: StatBlock, text: str) -> None:
    for names, die_match in _find_dice(text):
        if not names or fold_name(names[-1]).startswith(("unskilled", "untrained")):
            continue
        *names_without_die, name = names
        block.warnings += [
            f"“{skipped[:MAX_NAME_LENGTH]}” has no die, and is left out."
            for skipped in names_without_die
        ]
        if int(die_match[1]) not in TRAIT_SIDES or len(name) > MAX_NAME_LENGTH:
            block.warnings.append(
                f"“{name[:MAX_NAME_LENGTH]} {die_match[0]}” is no trait, and is left out."
            )
            continue
        key = get_trait_key(name)
        die = Die(int(die_match[1]), int(die_match[2] + die_match[3]) if die_match[2] else 0)
        name, first_die = block.traits.setdefault(key, (SKILLS.get(key, name), die))
        if first_die != die:
            block.warnings.append(f"{name} has both {first_die} and {die}. The first is taken.")


def _parse_edges(block: StatBlock, text: str) -> None:
    seen_names = set(map(fold_name, block.edges))
    for raw_name in edge_names.parse_edge_names(text):
        name, words = edge_names.find_preset(raw_name), fold_name(raw_name).split()
        if name == "Ugly (Minor)" and "minor" not in words:
            block.warnings.append(
                f"“{raw_name}” says neither Minor nor Major. It is taken as Minor."
            )
        elif words == ["scholar"]:
            block.warnings.append("“Scholar” names no subject. Only Scholar (Admin) counts here.")
        elif not name and (embedded_preset := edge_names.find_embedded_preset(raw_name)):
            block.warnings.append(
                f"“{raw_name}” is taken as one name. If you meant {embedded_preset}, "
                "set it off with commas."
            )
        name = name or _normalize_name(raw_name)
        if len(name) > MAX_NAME_LENGTH:
            name = name.partition("(")[0][:MAX_NAME_LENGTH].strip()
        if fold_name(name) not in seen_names:
            seen_names.add(fold_name(name))
            block.edges.append(name)


def parse_stat_block(text: str) -> StatBlock:
    if len(text) > MAX_TEXT_LENGTH:
        raise ActionRejectedError(
            f"That is {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}. "
            "Paste one character's Attributes, Skills, Edges and Hindrances.",
            code="stat_block_too_long",
        )
    block = StatBlock()
    # Truncate again, because NFKC normalization expands ligatures.
    for has_dice, section in split_sections(normalize_pasted_text(text)[: 2 * MAX_TEXT_LENGTH]):
        (_parse_traits if has_dice else _parse_edges)(block, section)
    if not block.traits and not block.edges:
        raise ActionRejectedError(
            "Nothing in that could be read. It needs a heading, Attributes, Skills, Edges or "
            "Hindrances, and then a list, such as “Skills: Notice d6, Repair d8”.",
            code="stat_block_unreadable",
        )
    block.warnings = list(dict.fromkeys(block.warnings))
    return block


def parse_trait_die(text: str) -> Die:
    """Parse a user-entered trait die, such as "8", "d8" or "d12+1"."""
    match = re.fullmatch(r"(?:1?d)?([0-9]{1,2})([+-][0-9]{1,2})?", "".join(text.lower().split()))
    if not match or int(match[1]) not in TRAIT_SIDES:
        raise ActionRejectedError(
            "Type a die from d4 to d12, such as d8 or d12+1.", code="die_invalid"
        )
    return Die(int(match[1]), int(match[2] or 0))
