import textwrap
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import stat_block
from rules.edges import PRESETS
from rules.errors import ActionRejectedError
from tests.rejections import raises_rejection

BLOCK = """Marlowe Finch
Attributes: Agility d6, Smarts d8, Vigor d6
Skills: Common Knowledge d4, Knowledge (Admin) d10, Persuasion d12+1, Shooting d6
Pace: 6; Parry: 2; Toughness: 5 (1)
Hindrances: Bad Luck, Greedy (Minor), Tongue-Tied, Ugly (Major; scarred, and mean)
Edges: Business Administrator, Charismatic, Connections (Dock guild, Fame), Mr. Fix It, \
Improved Nerves of Steel, Very Attractive
Gear: Pistol (Range 12/24/48, Damage 2d6), Luck charm, knife (Str+d4)"""
EXPECTED_DICE = {"agility": "d6", "smarts": "d8", "vigor": "d6", "common knowledge": "d4"}
EXPECTED_DICE |= {"admin": "d10", "persuasion": "d12+1", "shooting": "d6"}
EXPECTED_PRESETS = ["Bad Luck", "Business Administrator", "Charismatic", "Improved Nerves of Steel"]
EXPECTED_PRESETS += ["Mr. Fix It", "Tongue-Tied", "Ugly (Major)", "Very Attractive"]
HEADINGS = ("Attributes", "Skills", "Pace", "Hindrances", "Edges", "Gear")


def parse_dice(text):
    return {key: str(die) for key, (_, die) in stat_block.parse_stat_block(text).traits.items()}


def format_headings(template):
    text = BLOCK
    for heading in HEADINGS:
        text = text.replace(f"{heading}:", template.format(heading))
    return text


BLOCKS_BY_FORMAT = {
    "original": BLOCK,
    "one line": BLOCK.replace("\n", " "),
    "upper case": BLOCK.upper(),
    "lower case on one line": BLOCK.lower().replace("\n", " "),
    "no commas": BLOCK.replace(",", ""),
    "no commas on one line": BLOCK.replace(",", "").replace("\n", " "),
    "no spaces after commas": BLOCK.replace(", ", ","),
    "no colons": BLOCK.replace(":", ""),
    "no colons on one line": BLOCK.replace(":", "").replace("\n", " "),
    "one item per line": BLOCK.replace(", ", "\n").replace(": ", ":\n"),
    "bullets": BLOCK.replace(", ", "\n- ").replace("s: ", "s:\n- "),
    "double spaced": BLOCK.replace("\n", "\r\n\r\n"),
    "hyphenated": BLOCK.replace("sua", "sua-\n").replace("Charis", "Charis-\n"),
    "hyphenated heading": BLOCK.replace("Hin", "Hin-\n").replace("Tongue-", "Tongue-\n"),
    "soft hyphens": BLOCK.replace("sua", "sua\xad").replace("Charis", "Charis\xad\n"),
    "ligatures": BLOCK.replace("Fix", "\ufb01x").replace(" d", "\xa0d"),
    "quoted": "> " + BLOCK.replace("\n", "\n> "),
    "code": f"```\n{BLOCK}\n```",
    "bold": format_headings("**{}**:"),
    "bold on one line": format_headings("**{}**").replace("\n", " "),
    "markdown": format_headings("## {}\n"),
    "html": format_headings("<b>{}:</b>").replace("\n", "<br>"),
    "forum": format_headings("[b]{}:[/b]"),
    "dashes": format_headings("{} \u2014"),
}


@pytest.mark.parametrize("format_name", BLOCKS_BY_FORMAT)
def test_parse_result_is_independent_of_format(format_name):
    assert parse_dice(BLOCKS_BY_FORMAT[format_name]) == EXPECTED_DICE
    assert stat_block.parse_stat_block(BLOCKS_BY_FORMAT[format_name]).presets == EXPECTED_PRESETS


def test_parse_result_is_independent_of_line_width():
    for width in range(14, 70):
        text = "\n".join(textwrap.fill(line, width) for line in BLOCK.splitlines())
        assert parse_dice(text) == EXPECTED_DICE, text
        assert stat_block.parse_stat_block(text).presets == EXPECTED_PRESETS, text


@pytest.mark.parametrize(
    ("text", "presets"),
    [
        ("Edges & Hindrances: Ace, Outsider (Major)", ["Ace", "Outsider"]),
        ("Hindrances: Ugly (minor; scarred)", ["Ugly (Minor)"]),
        ("Hindrances: Ugly - Major, Mean: Minor", ["Mean", "Ugly (Major)"]),
        ("Hindrances: Mean (Major), Ugly (Minor)", ["Mean", "Ugly (Minor)"]),
        ("Hindrances: Ugly\n(Major) Mean", ["Mean", "Ugly (Major)"]),
        ("Hindrances: Ugly (Major, Loyal\nEdges: Ace", ["Ace", "Ugly (Major)"]),
        ("Hindrances: Quirk: hums, Mean", ["Mean"]),
        ("Hindrances: Loyal, Quirk: hums, Mean", ["Mean"]),
        ("Edges: Scholar (Occult), Scholar", []),
        ("Edges: Scholar (Knowledge (Admin))", ["Scholar (Admin)"]),
        ("Edges: Scholar [Law, Administration]", ["Scholar (Admin)"]),
        ("Edges: Nerves of Steel (Imp)", ["Improved Nerves of Steel"]),
        ("Hindrances: Loyal, Quirk - is never still, Mean", ["Mean"]),
        ("Hindrances: Quirk: hums\nMean, Outsider", ["Mean", "Outsider"]),
        ("Edges: Who You Know, Elan", ["Elan"]),
        ("Edges: Ace - Elan - Luck", ["Ace", "Elan", "Luck"]),
        ("Major Hindrances: Ugly\nMinor Hindrances: Mean", ["Mean", "Ugly (Major)"]),
        ("Edges: Luck Great Luck", ["Great Luck", "Luck"]),
        ("Edges: Ace and Elan.", ["Ace", "Elan"]),
        ("Edges: Alertness Ace", ["Ace"]),
        ("Edges: Gunhand Charismatic Spacer", ["Charismatic"]),
        ("Hindrances: Bad\nLuck", ["Bad Luck"]),
        ("Hindrances: Mean Streak, Demeaning, Mean Drunk, Unreliable", []),
        ("Hindrances: Loyal, Mean\nDrunk, Greedy", []),
        ("Edges: Ace in the Hole, Lady Luck, Menace, Charismatic Leader", []),
        ("Edges: Luck of the Draw Elan", ["Elan"]),
        ("Edges: Elan, Ace\nHe is tall, mean, and ugly.", ["Ace", "Elan"]),
        ("Edges: Elan\nTemper: loud, Mean", ["Elan"]),
        ("Edges: Ace, Elan Temper: loud, Mean", ["Ace", "Elan"]),
        ("Edges: Elan\n\nThanks all, luck", ["Elan"]),
        ("Edges:\n• Spacer: no mean feat, luck\nor fame\n• Elan: a bonus", ["Elan"]),
        ("Edges:\nAce - flies well, mostly\nElan - brings luck", ["Ace", "Elan"]),
        ("Edges: Elan\nAdvances\nNovice\nEdge: Luck\nRaise Skills: Notice", ["Elan"]),
        ("Edge: Ace\nEdge: Elan", ["Ace", "Elan"]),
        ("Edges: Elan\nSpecial Abilities:\n• Outsider: far from home", ["Elan"]),
    ],
)
def test_presets_match_only_complete_names(text, presets):
    assert stat_block.parse_stat_block(text).presets == presets


def test_non_preset_names_are_preserved():
    text = "Edges: ALERTNESS, Connections (Docks,\nGuild), Cold\nFeet, none\nHindrances: N/A"
    assert stat_block.parse_stat_block(text).edges == [
        "Alertness",
        "Connections (Docks, Guild)",
        "Cold Feet",
    ]


@pytest.mark.parametrize(
    "skills",
    [
        "Notice: d6, Repair: d8",
        "d6 Notice, d8 Repair",
        "Notice (d6), Repair (d8)",
        "Notice (Smarts) d6, Repair (Smarts) d8",
        "Notice d6 (d8 by day) Repair d8 (+2)",
        "(Unskilled) d4-2, Notice 1d6 and Repair d8.",
        "\n| Notice | d6 |\n| Repair | d8 |",
        "Notice....d6\nRepair\td8\nCarries: knife d4",
        "Notice d6, Repair d8\nShe has a d4 knife.",
    ],
)
def test_trait_dice_are_parsed_in_any_layout(skills):
    assert parse_dice(f"Skills: {skills}") == {"notice": "d6", "repair": "d8"}


@pytest.mark.parametrize(
    ("text", "expected_warning"),
    [
        ("Hindrances: Ugly", "neither Minor nor Major"),
        ("Edges: Scholar", "names no subject"),
        ("Edges: Lady Luck", "If you meant Luck"),
        ("Skills: Notice d6, notice d8", "Notice has both d6 and d8"),
        ("Skills: Notice d7, Repair d8", "“Notice d7” is no trait"),
        ("Skills: Notice, Repair d8", "“Notice” has no die"),
    ],
)
def test_ambiguous_input_produces_one_warning(text, expected_warning):
    (warning,) = stat_block.parse_stat_block(text).warnings
    assert expected_warning in warning


@pytest.mark.parametrize("text", ["", "Skills: none", "He has skills, and a d6.", "Edges: \u2014"])
def test_text_without_traits_or_edges_is_rejected(text):
    with raises_rejection("stat_block_unreadable"):
        stat_block.parse_stat_block(text)


@pytest.mark.parametrize("heading", ["Skills: ", "Skills: d6 ", "Edges: "])
@pytest.mark.parametrize(
    "filler",
    [
        *"( a\n-<[*:•\ufdfa",
        "()",
        "(a ",
        "((a)",
        "ace ",
        "ace\n",
        "d6 ",
        "a,",
        "edges ",
        "ace " * 290 + ",",
    ],
    ids=lambda filler: ascii(filler[:9]),
)
def test_maximum_length_input_parses_within_one_second(heading, filler):
    text = (heading + filler * stat_block.MAX_TEXT_LENGTH)[: stat_block.MAX_TEXT_LENGTH - 1] + "x"
    start_time = time.process_time()
    with suppress(ActionRejectedError):
        stat_block.parse_stat_block(text)
    assert time.process_time() - start_time < 1


TOKENS = ["Edges:", "Skills:", "Ace", "Ugly", "d6", "+1", "x", "major", *"(),:•-_. \n"]


@given(st.lists(st.sampled_from(TOKENS), max_size=25))
def test_arbitrary_text_yields_valid_name_lengths_or_is_rejected(tokens):
    with suppress(ActionRejectedError):
        block = stat_block.parse_stat_block("Edges: " + " ".join(tokens))
        names = [*block.edges, *(name for name, _ in block.traits.values())]
        assert all(0 < len(name) <= stat_block.MAX_NAME_LENGTH for name in names)


@given(st.lists(st.sampled_from(list(PRESETS)), min_size=1, unique=True), st.sampled_from(", \n"))
def test_presets_are_parsed_with_any_separator(names, separator):
    assert stat_block.parse_stat_block(f"Edges: {separator.join(names)}").presets == sorted(names)
