"""Detects account names that look alike. No skeleton is stored, so the mapping can change."""

import re
import unicodedata

from campaigns.models.base import normalize_name

# Control characters other than whitespace, and Unicode's Default_Ignorable_Code_Point.
IGNORABLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Embeddings, overrides and isolates, which reorder the characters after them.
BIDI_CONTROL = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
PUNCTUATION = str.maketrans(
    dict.fromkeys("`\xb4\u02b9\u02bb\u02bc\u02bd\u2018\u2019\u201b\u2032\ua78c", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | {"\N{BRAILLE PATTERN BLANK}": " "}
)
# Cyrillic, then Greek letters with a Latin homoglyph in either case; Arabic yeh and kaf to Persian.
HOMOGLYPHS = str.maketrans(
    "авекмнорстухѕіјԁԛԝ" + "αβεζηικμνορτυχ" + "\u064a\u0643",
    "abekmhopctyxsijdqw" + "abezhikmnoptyx" + "\u06cc\u06a9",
)


def compute_skeleton(name: str) -> str:
    """Return a key that ignores case, spacing, invisible characters and homoglyphs."""
    # Also translate before normalizing, which expands some punctuation to several characters.
    key = normalize_name(IGNORABLE.sub("", name).translate(PUNCTUATION))
    return unicodedata.normalize("NFD", key).translate(PUNCTUATION).translate(HOMOGLYPHS)
