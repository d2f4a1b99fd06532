from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import notation
from rules.errors import ActionRejectedError
from rules.typed_dice import parse_sum_faces
from tests.rejections import raises_rejection


@pytest.mark.parametrize(
    ("text", "sides", "bonus", "wild", "target"),
    [
        ("s8", 8, 0, 6, 4),
        ("SW8", 8, 0, 6, 4),
        (" s 8 + 2 ", 8, 2, 6, 4),
        ("s4-2", 4, -2, 6, 4),
        ("s8w10", 8, 0, 10, 4),
        ("s8+1t6W12-3", 8, -2, 12, 6),
        ("e6", 6, 0, 0, 4),
    ],
)
def test_trait_notation_sets_die_bonus_wild_die_and_target(text, sides, bonus, wild, target):
    check = notation.parse_notation(text)
    assert (check.die.sides, check.bonus, check.wild, check.target) == (sides, bonus, wild, target)


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("d8!", "8+8+3", 19),
        ("d8", "8", 8),
        ("2D6 + 1", "3 4", 8),
        ("10*d10", "7", 70),
        ("d3", "2", 2),
        ("2 + 3*d4 - 2d6!", "4 6 1 2", 5),
    ],
)
def test_sum_notation_evaluates_to_expected_total(text, faces, total):
    assert parse_sum_faces(notation.parse_notation(text), [faces])[1] == total


@pytest.mark.parametrize(
    ("text", "code", "message_values"),
    [
        ("99999999d6", "notation_out_of_range", ["“99999999”", "position 1", "1 to 100"]),
        ("d1!", "notation_out_of_range", ["“1”", "position 2", "from 2"]),
        ("d0", "notation_out_of_range", [2]),
        ("60d6+60d6", "notation_dice_limit", [100]),
        ("2d6+", "notation_syntax", ["end"]),
        ("2d6 1", "notation_syntax", ["“1”", "position 5"]),
        ("s7", "notation_trait_die_invalid", ["4, 6, 8, 10, 12"]),
        ("e6w8", "notation_syntax", ["“w8”"]),
        ("s8t6t7", "notation_duplicate_option", []),
        ("12", "notation_no_dice", []),
    ],
)
def test_invalid_notation_is_rejected_with_error_details(text, code, message_values):
    with raises_rejection(code, *message_values):
        notation.parse_notation(text)


@given(st.text("sSwtedx*+-! 0123468²٣", max_size=12))
def test_arbitrary_text_is_parsed_or_rejected(text):
    with suppress(ActionRejectedError):
        assert isinstance(notation.parse_notation(text), notation.Check | notation.DiceSum)


@pytest.mark.parametrize(
    ("bot_text", "canonical_text"),
    [
        *((text, "s8") for text in ("/r s8", "/roll s8", "!s8", "!r s8", "/rs8", "s w8", "sd8")),
        *((text, "s8") for text in ("`s8`", "s8!", "s1d8", "{1d6!,1d8!}kh1", "(1d8e8,1d6e6)kh1")),
        *((text, "s8+2") for text in ("{1d8!,1d6!}kh1+2", "/r [[{d8!!, d6!!}k1 + 2]]", "s8 - -2")),
        *((text, "s8+2") for text in ("{1d8!+2,1d6!+2}kh1", "s8 Piloting +2", "s8+1[aim]+1")),
        *((text, "s8t6") for text in ("s8 tn6", "s8 vs 6", "{1d8!,1d6!}kh1>6", "s8 to hit t6")),
        ("s8 + -1", "s8-1"),
        ("s8 wd10", "s8w10"),
        ("ed6", "e6"),
        ("1d6 + -1", "d6-1"),
        ("[[2d6!!]] damage +1", "2d6!+1"),
        ("d6 + 1 damage", "d6+1"),
        ("d%", "d100"),
    ],
)
def test_bot_syntax_parses_like_canonical_notation(bot_text, canonical_text):
    assert replace(notation.parse_notation(bot_text), label="") == replace(
        notation.parse_notation(canonical_text), label=""
    )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("/r s8", "s8"),
        ("s8 Piloting", "Piloting"),
        ("s8 to hit", "to hit"),
        ("s8 with gusto", "with gusto"),
        ("s8+1 - Piloting check", "Piloting check"),
        ("s8: Notice", "Notice"),
        ("s8 # deck 2", "deck 2"),
        ("s8 Hand-to-hand -1", "Hand-to-hand"),
        ("d6 damage", "damage, d6"),
        ("2d6 xp", "xp, 2d6"),
        ("d6 energy", "energy, d6"),
        ("d8! fire", "fire, d8!"),
    ],
)
def test_trailing_text_becomes_label(text, label):
    assert notation.parse_notation(text).label == label


@pytest.mark.parametrize(
    "text",
    [
        *("s8 d6", "s8 + d6", "s8 - d6", "s8 Piloting d6", "s8 Piloting 2", "d6 / 2", "s8 +"),
        *("4d6kh3", "2d20 kh", "d20 adv", "{1d8,1d6}kh1", "{1d8!,1d6!}kl1", "{1d8!+1,1d6!}kh1"),
        *("/gmroll s8", "/gr d6", "/sr s8", "/w gm [[d6]]"),
    ],
)
def test_unsupported_syntax_is_rejected(text):
    with pytest.raises(ActionRejectedError):
        notation.parse_notation(text)
