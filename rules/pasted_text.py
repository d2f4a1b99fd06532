"""Strip PDF and chat formatting from a pasted stat block, and split it into sections."""

import html
import re
import unicodedata

BRACKET_PATTERN = r"\((?:[^()]|\([^()]*\))*\)"
DIE_PATTERN = (
    r"(?<![0-9+])1?[dD]([0-9]{1,3})(?![0-9])(?: ?([+-])\s?([0-9]{1,2})(?![0-9]|[dD][0-9]))?"
)

_CHARACTER_REPLACEMENTS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u25cf\u25e6\u25aa\u25a0\u2023\u2043\u00b7\uf0b7\uf0a7", "•")
    | dict.fromkeys("\u2018\u2019", "'")
    | {"[": "(", "]": ")", "\u2014": " - "}
)
_MARKUP_REPLACEMENTS = (
    (r"(?i)<(?:br|/?p|/?div|/?li|/?tr|/?h[1-6])\b[^<>]{0,200}>", "\n"),
    (r"(?i)</?(?:b|strong)>|\[/?b\]", "**"),
    (r"(?i)</?[a-z@:][^<>]{0,200}>|\[/?(?:i|u|code|quote|size|color)(?:=[^\[\]]{0,40})?\]", " "),
    (r"\[([^\[\]]{1,80})\]\(https?:[^()\s]{0,300}\)", r"\1"),
    (r"~~[^~\n]{1,80}~~", ""),
)
_LAYOUT_REPLACEMENTS = (
    (r"(?m)^[ >#]+", ""),
    (r"(?m)^(?:[-*+]|[0-9]{1,2}[.)]) +(?=\S)", "• "),
    # Some chat clients mark a heading only with bold.
    (r"(?i)(?:\*\*|__)(attributes|skills|edges|hindrances|gear) ?(?:\*\*|__)(?! ?[:&/])", r" \1: "),
    (r"[*`~\\]", ""),
    (r"[_=]|\|\||\.{2,}|-{2,}", " "),
    (r" +", " "),
    (r" ?\n ?", "\n"),
    (r"(?<=[a-z])-\s(?=[a-z])(?!d[0-9])|(?<=[A-Z]{2})-\s(?=[A-Z]{2})", ""),
    (r"(?<=[a-z])-\n(?=[A-Z])", "-"),
    # Move "Major" or "Minor" after its heading, so it is not parsed as part of the previous name.
    (r"(?i)\b(major|minor) (hindrance)s?:", r"\2s (\1):"),
)

_EDGE_HEADINGS = r"(?:edges?|hind(?:e)?rances?)"
_PARSED_HEADINGS = (
    rf"attributes?|skills?|traits|{_EDGE_HEADINGS}(?:\s?(?:&|and|/|,)\s?{_EDGE_HEADINGS})?"
)
_DERIVED_STATS = r"pace|parry|toughness|charisma|bennies|wounds|fatigue|size"
_IGNORED_HEADINGS = (
    r"(?:special\s|racial\s)?abilities|gear|equipment|inventory|weapons?|armou?r|languages|powers"
    r"|(?:current\s)?advances|advancements?|(?<!arcane\s)background|description|notes?|cybernetics"
    r"|derived(?:\s(?:stat(?:istic)?s|traits))?|(?:current\s)?wealth|rank|race|vehicles?"
)
_HEADING = re.compile(
    rf"(?<![a-z])(?P<section>{_PARSED_HEADINGS})(?![a-z])"
    r"(?: ?\(_*\)(?= ?:))?(?P<colon> ?:| -(?= ))?"
    rf"|(?<![a-z])(?:{_DERIVED_STATS})(?: ?:| [-+]?[0-9])"
    rf"|(?<![a-z])(?:{_IGNORED_HEADINGS}|damage|(?:wild|running)\sdie)(?: ?\(_*\))? ?:"
    rf"|^(?:{_IGNORED_HEADINGS})$|^(?:gear|special\sabilities)\b",
    re.IGNORECASE | re.MULTILINE,
)


def normalize_pasted_text(text: str) -> str:
    text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    text = "\n".join(unicodedata.normalize("NFKC", text).splitlines())
    text = re.sub(r"\xad\s*", "", text).replace("\t", " ")
    text = "".join(char for char in text if char in "\n\uf0b7\uf0a7" or char.isprintable())
    for pattern, replacement in _MARKUP_REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    text = text.translate(_CHARACTER_REPLACEMENTS)
    for pattern, replacement in _LAYOUT_REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def mask_brackets(text: str) -> str:
    """Replace the contents of parentheses with underscores, preserving all indexes."""
    return re.sub(BRACKET_PATTERN, lambda match: f"({'_' * (len(match[0]) - 2)})", text)


def split_sections(text: str) -> list[tuple[bool, str]]:
    """Return `(has_dice, body)` for each section of traits (True) or of Edges (False)."""
    masked = mask_brackets(text)
    colon_headings = {
        match["section"].lower() for match in _HEADING.finditer(masked) if match["colon"]
    }
    # If there are several headings and none has a colon, accept them in the middle of a line.
    allows_inline_headings = (
        not colon_headings and len({match[0].lower() for match in _HEADING.finditer(masked)}) > 1
    )
    headings: list[re.Match[str]] = []
    seen_headings: set[str] = set()
    for match in _HEADING.finditer(masked):
        word, start = (match["section"] or "").lower(), match.start()
        if word and not word.endswith("s"):
            # If an "Edges" section exists, a singular "Edge:" is an entry in the advances list.
            if not match["colon"] or f"{word}s" in seen_headings | colon_headings:
                continue
        elif word and not match["colon"]:
            starts_line = masked[max(0, start - 1) : start] in ("", "\n")
            if word in colon_headings or not (
                starts_line or allows_inline_headings or match["section"].isupper()
            ):
                continue
        headings.append(match)
        seen_headings.update(re.findall(r"\w+", word))
    ends = [*(match.start() for match in headings[1:]), len(text)]
    sections = []
    for match, end in zip(headings, ends, strict=False):
        body = text[match.end() : end].strip(" \n|")
        if severity := re.search(r"(?i)\((major|minor)\)", text[match.start() : match.end()]):
            body = re.sub(r"(?i)\bugly\b(?!\s?\()", f"Ugly {severity[0]}", body)
        if match["section"]:
            sections.append((match["section"][0] in "aAsStT", body))
    return sections


def is_prose(text: str) -> bool:
    return bool(re.search(r"\b(?:is|was|are|has|had|(?i:he|she|they) [a-z]+)\b", text))
