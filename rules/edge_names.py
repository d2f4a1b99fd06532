"""Extract the names from a list of Edges or Hindrances with arbitrary punctuation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rules.edges import PRESETS, fold_name
from rules.pasted_text import BRACKET_PATTERN, is_prose, mask_brackets

MAX_NAME_WORDS = 6
# The maximum count of words parsed between two commas.
MAX_ENTRY_WORDS = 300


def _build_lookup_key(name: str) -> str:
    return fold_name(name).replace(" ", "")


_PRESET_NAMES_BY_KEY = {_build_lookup_key(name): name for name in PRESETS} | {
    "misterfixit": "Mr. Fix It",
    "mrsfixit": "Mr. Fix It",
    "msfixit": "Mr. Fix It",
    "impnervesofsteel": "Improved Nerves of Steel",
    "businessadmin": "Business Administrator",
}
# Names with no `Effect`. They are used only to find name boundaries when commas are missing.
_NAMES_WITHOUT_EFFECT = (
    "alertness, all thumbs, ambidextrous, anemic, arcane background, arrogant, assassin, bad eyes, "
    "beginner's luck, berserk, big mouth, block, bloodthirsty, brave, brawler, brawny, brute, "
    "calculating, cautious, clueless, clumsy, code of honor, combat reflexes, command, common bond,"
    "connections, curious, danger sense, dead shot, death wish, delusional, dodge, driven, "
    "dumb luck, elderly, enemy, fast healer, filthy rich, first strike, fleet-footed, frenzy, "
    "greedy, habit, hard luck, hard of hearing, hard to kill, healer, heroic, hesitant, illiterate,"
    "impulsive, investigator, iron jaw, jack-of-all-trades, jealous, level headed, linguist, "
    "liquid courage, loyal, marksman, martial artist, mcgyver, mean streak, menacing, "
    "mild mannered, natural leader, obese, obligation, overconfident, pacifist, phobia, poverty, "
    "quick, quick draw, quirk, rich, ruthless, scavenger, scholar, secret, shamed, slow, small, "
    "soldier, steady hands, strong willed, stubborn, suspicious, thief, thin skinned, "
    "trademark weapon, two-fisted, ugly, vengeful, vow, wanted, woodsman, work the room, yellow, "
    "young"
)
_KNOWN_KEYS = {*_PRESET_NAMES_BY_KEY, *map(_build_lookup_key, _NAMES_WITHOUT_EFFECT.split(","))}
# Presets that are also ordinary words in longer names.
_AMBIGUOUS_KEYS = {
    "ace",
    "attractive",
    "fame",
    "famous",
    "luck",
    "mean",
    "outsider",
    "reliable",
    "ugly",
}
_CONNECTIVES = {"a", "as", "for", "in", "no", "not", "of", "on", "the", "to", "up", "with"}

_WORD_PATTERN = re.compile(rf"{BRACKET_PATTERN}|\w[\w'+-]*|\n")
_QUALIFIER_REPLACEMENTS = (
    (r"(?i)\b(major|minor):?\s(ugly)\b(?!\s?\()", r"\2 (\1)"),
    (r"(?i)\b(scholar)\s?[-:]\s?(admin\w*)", r"\1 (\2)"),
    (r"(?i)(steel), (improved)(?= ?(?:[,;\n]|$))", r"\1 (\2)"),
    (r"(?i)\b(mrs?|ms|imp)\.", r"\1 "),
)


def find_preset(name: str) -> str:
    """Return the `PRESETS` key for `name`, or "". An unqualified "Ugly" is Minor."""
    base_name, _, qualifier = name.partition("(")
    key, words = _build_lookup_key(base_name), fold_name(qualifier).split()
    if key == "ugly":
        return "Ugly (Major)" if "major" in words else "Ugly (Minor)"
    if key == "scholar":
        return "Scholar (Admin)" if {"admin", "administration"} & {*words} else ""
    return _PRESET_NAMES_BY_KEY.get("".join(words) + key) or _PRESET_NAMES_BY_KEY.get(key, "")


def _find_name_spans(words: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the slice bounds of each known name in `words`: longest match, with its brackets."""
    keys = [word if word[0] == "(" else _build_lookup_key(word) for word in words]
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + MAX_NAME_WORDS), start, -1) if keys[start] else ()
        end = next(
            (stop for stop in ends if keys[stop - 1] and "".join(keys[start:stop]) in _KNOWN_KEYS),
            0,
        )
        while end and "".join(keys[end : end + 2]).startswith("("):
            end += 1
        if end and not _CONNECTIVES & {*keys[max(0, start - 1) : start], *keys[end : end + 1]}:
            yield start, end
        start = end or start + 1


def _is_known(text: str) -> bool:
    return _build_lookup_key(text.partition("(")[0]) in _KNOWN_KEYS


def _continues_list(remainder: str) -> bool:
    """Return whether `remainder`, the text after a colon or dash, contains more names.

    "Quirk: hums, Loyal" does. "Ace - flies well, mostly" has only a description.
    """
    first_item, *other_items = (
        item.strip() for item in re.split(r"[,;]| - ", mask_brackets(remainder))
    )
    return (
        _is_known(first_item)
        or any(item[:1].isupper() and _is_known(item) for item in other_items)
        or (bool(other_items) and all(item[:1].isupper() or not item for item in other_items))
    )


def _strip_descriptions(text: str) -> str:
    """Reduce each "Name: description" to its name, and drop any text after the list."""
    kept_lines: list[str] = []
    in_description = after_blank_line = False
    for line in text.replace("•", "\n•").replace("\n\n•", "\n•").split("\n"):
        if not line:
            after_blank_line = bool(kept_lines)
            continue
        masked, is_bullet = mask_brackets(line), line[0] == "•"
        first_item = re.split(r"[,;:]| - ", masked)[0]
        separator = re.match(r":| - ", masked[len(first_item) :])
        is_list_item = (
            is_bullet
            or not kept_lines
            or kept_lines[-1].endswith((",", ";"))
            or _is_known(first_item)
        )
        if separator and not is_prose(first_item):
            if not (is_list_item or in_description) and separator[0] == ":":
                break
            in_description = is_bullet or not _continues_list(
                line[len(first_item) + len(separator[0]) :]
            )
            kept_lines.append(f"•{line[: len(first_item)]}•" if in_description else line)
        elif in_description:
            if is_bullet or (line[0].isupper() and _is_known(first_item)):
                in_description = False
                kept_lines.append(line)
        elif (
            is_list_item
            or _is_known(kept_lines[-1].split(",")[-1] + first_item)
            or not (after_blank_line or is_prose(first_item))
        ):
            kept_lines.append(line)
        else:
            break
        after_blank_line = False
    return "\n".join(kept_lines)


def _split_entry(words: list[str], *, has_commas: bool, is_last: bool) -> list[list[str]]:
    """Split the `words` of one entry into names, in case commas are missing."""
    spans = list(_find_name_spans(words))

    def is_separate_name(start: int, end: int) -> bool:
        is_ambiguous = "".join(map(_build_lookup_key, words[start:end])) in _AMBIGUOUS_KEYS
        fills_line = {*words[max(0, start - 1) : start], *words[end : end + 1]} <= {"\n"}
        if fills_line:
            return not (is_ambiguous and has_commas) or (is_last and start == 0)
        is_preset = bool(find_preset(" ".join(words[start:end])))
        return end - start > 1 or (is_preset and not is_ambiguous and not has_commas)

    boundaries = {0, len(words)}
    for start, end in spans:
        line_start = max((index for index in range(start) if words[index] == "\n"), default=0)
        line_end = next(
            (index for index in range(end, len(words)) if words[index] == "\n"), len(words)
        )
        neighbor_starts = [
            index for index, _ in spans if has_commas or line_start <= index < line_end
        ]
        if len(neighbor_starts) > 1 or is_separate_name(start, end):
            boundaries |= {start, end}
    for index, word in enumerate(words):
        in_known_name = any(start <= index < end for start, end in spans)
        ends_name = word[0] == "(" or (word == "\n" and not has_commas)
        if (
            ends_name
            and not in_known_name
            and not "".join(words[index + 1 : index + 2]).startswith("(")
        ):
            boundaries.add(index + 1)
    return [words[start:end] for start, end in pairwise(sorted(boundaries))]


def parse_edge_names(text: str) -> list[str]:
    """Return each name in `text` with its original spelling and brackets."""
    for pattern, replacement in _QUALIFIER_REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    text = re.sub(BRACKET_PATTERN, lambda match: " ".join(match[0].split()), text)
    severity_pattern = r"(?i) ?[-:,]? ?\b(major|minor)\b:?"
    text = re.sub(
        rf"{severity_pattern}|{BRACKET_PATTERN}",
        lambda match: f" ({match[1]})" if match[1] else match[0],
        text,
    )
    text = _strip_descriptions(text)
    masked = mask_brackets(text)
    entries = list(re.finditer(r"(?:(?!\s(?:and|&|-)\s)[^,;•|/.])+", masked, re.IGNORECASE))
    has_commas = bool(re.search("[,;]", masked))
    names: list[str] = []
    for entry in entries:
        if re.match(r"- [a-z]", entry[0]) and not _is_known(entry[0]):
            continue
        before_colon, colon, _ = entry[0].partition(":")
        words = _WORD_PATTERN.findall(
            text[entry.start() : entry.start() + len(before_colon)].strip()
        )
        words = words[words[:1] in (["and"], ["And"], ["AND"]) :]
        # Extra words between a known name and a colon are an unknown heading, which ends the list.
        has_heading = colon and any(
            end < len(words) for _, end in list(_find_name_spans(words))[-1:]
        )
        if has_heading:
            words = words[: list(_find_name_spans(words))[-1][1]]
        for part in _split_entry(
            words[:MAX_ENTRY_WORDS], has_commas=has_commas, is_last=entry is entries[-1]
        ):
            name = " ".join(" ".join(part).split())
            if is_prose(mask_brackets(name)):
                return names
            if re.match(r"[^\W\d]", name) and fold_name(name) not in ("none", "n", "a", "na"):
                names.append(name)
        if has_heading:
            break
    return names


def find_embedded_preset(name: str) -> str:
    """Return the first preset whose name occurs within `name`, or ""."""
    words = _WORD_PATTERN.findall(name.partition("(")[0])
    presets = (find_preset(" ".join(words[start:end])) for start, end in _find_name_spans(words))
    return next(filter(None, presets), "")
