import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import dice, notation
from rules.dice import Check, Die
from rules.typed_dice import parse_plain_roll, parse_sum_faces, parse_throw
from tests.rejections import raises_rejection

D8_CHECK = Check("Piloting", Die(8))


@pytest.mark.parametrize("text", ["8+3", " 8 + 3 ", "8 3", "8,3", "８＋３"])
def test_parse_throw_accepts_any_ace_separator(text):
    assert parse_throw(D8_CHECK, [text, "2"]) == dice.Throw((8, 3), (2,), typed=True)


@pytest.mark.parametrize(
    ("face_texts", "code", "message_values"),
    [
        (["9", "2"], "face_out_of_range", ["1 to 8"]),
        (["0", "2"], "face_out_of_range", ["1 to 8"]),
        (["-3", "2"], "face_out_of_range", ["1 to 8"]),
        (["3.5", "2"], "face_out_of_range", ["1 to 8"]),
        (["3", "7"], "face_out_of_range", ["Wild Die", "“7”"]),
        (["8", "2"], "ace_incomplete", ["d8"]),
        (["3", "6+6"], "ace_incomplete", ["Wild Die"]),
        (["5+2", "1"], "face_after_non_ace", [5]),
        (["5", ""], "face_required", ["Wild Die"]),
        (["5", "2", "2"], "too_many_dice", []),
    ],
)
def test_parse_throw_rejects_invalid_faces(face_texts, code, message_values):
    with raises_rejection(code, *message_values):
        parse_throw(D8_CHECK, face_texts)


def test_parse_plain_roll_rejects_aces():
    assert parse_plain_roll((6, 6), ["6", "6"]).values == (6, 6)
    with raises_rejection("ace_not_allowed"):
        parse_plain_roll((6, 6), ["6+1", "2"])


@given(st.sampled_from(dice.LADDER), st.integers())
def test_generated_throw_round_trips_through_parse_throw(die, seed):
    check, generator = Check("Trait", die), random.Random(seed)
    generated = dice.throw_trait_dice(
        check, lambda sides: generator.choice([sides, generator.randint(1, sides)])
    )
    parsed = parse_throw(
        check, ["+".join(map(str, faces)) for faces in (generated.trait, generated.wild)]
    )
    assert (parsed.trait, parsed.wild) == (generated.trait, generated.wild)


@pytest.mark.parametrize(
    ("faces", "code", "message_values"),
    [
        ("6 1", "face_required", []),
        ("2 1 3", "too_many_faces", []),
        ("7 1", "face_out_of_range", ["1 to 6"]),
    ],
)
def test_parse_sum_faces_rejects_mismatched_faces(faces, code, message_values):
    with raises_rejection(code, *message_values):
        parse_sum_faces(notation.parse_notation("2d6!"), [faces])
