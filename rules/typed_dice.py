"""Parse the faces of physical dice, entered as one string per die."""

import re
import unicodedata
from collections.abc import Sequence

from rules.dice import Check, DieResult, PlainRoll, Throw
from rules.errors import ActionRejectedError
from rules.formatting import format_count
from rules.notation import DiceSum


def _split_faces(text: str) -> list[str]:
    return re.findall(r"[^\s+,]+", unicodedata.normalize("NFKC", text))


def parse_faces(text: str, sides: int, die_name: str, *, aces: bool) -> tuple[int, ...]:
    parts = _split_faces(text)
    if not parts:
        raise ActionRejectedError(f"Type what the {die_name} showed.", code="face_required")
    for part in parts:
        if not re.fullmatch(r"[0-9]{1,4}", part) or not 1 <= int(part) <= sides:
            hint = f" Type an ace face by face, such as {sides}+2." if aces else ""
            raise ActionRejectedError(
                f"The {die_name} cannot show “{part}”: its faces are 1 to {sides}.{hint}",
                code="face_out_of_range",
            )
    faces = tuple(int(part) for part in parts)
    if not aces:
        if len(faces) > 1:
            raise ActionRejectedError(
                f"The {die_name} does not ace here: type one face.", code="ace_not_allowed"
            )
        return faces
    if non_aces := [face for face in faces[:-1] if face != sides]:
        raise ActionRejectedError(
            f"The {die_name} aces only on {sides}, so nothing follows the {non_aces[0]}.",
            code="face_after_non_ace",
        )
    if faces[-1] == sides:
        faces_text = "+".join(map(str, faces))
        raise ActionRejectedError(
            f"The {die_name} aced. Roll it again and add the new face, such as {faces_text}+2.",
            code="ace_incomplete",
        )
    return faces


def parse_throw(check: Check, face_texts: Sequence[str]) -> Throw:
    trait_text, wild_text, *extra_texts = [*face_texts, "", ""]
    if any(extra_texts) or (wild_text and not check.wild):
        raise ActionRejectedError(
            "Too many dice: an Extra rolls one, and a Wild Card adds the Wild Die.",
            code="too_many_dice",
        )
    return Throw(
        parse_faces(trait_text, check.die.sides, f"d{check.die.sides}", aces=True),
        parse_faces(wild_text, check.wild, "Wild Die", aces=True) if check.wild else (),
        typed=True,
    )


def parse_plain_roll(dice: tuple[int, ...], face_texts: Sequence[str]) -> PlainRoll:
    if len(face_texts) != len(dice):
        raise ActionRejectedError(
            f"This roll takes {format_count(len(dice), 'die', 'dice')}, not {len(face_texts)}.",
            code="dice_count_mismatch",
        )
    results = (
        DieResult(sides, parse_faces(text, sides, f"d{sides}", aces=False))
        for sides, text in zip(dice, face_texts, strict=True)
    )
    return PlainRoll(tuple(results), typed=True)


def parse_sum_faces(
    dice_sum: DiceSum, face_texts: Sequence[str]
) -> tuple[tuple[DieResult, ...], int]:
    """Evaluate `dice_sum` with `face_texts` in roll order. An ace is followed by its next face."""
    faces = iter(_split_faces(" ".join(face_texts)))

    def parse_next_face(sides: int) -> int:
        face = next(faces, None)
        if face is None:
            raise ActionRejectedError(
                f"A face is missing: type what the next d{sides} showed, aces included.",
                code="face_required",
            )
        return parse_faces(face, sides, f"d{sides}", aces=False)[0]

    result = dice_sum.roll_dice(parse_next_face)
    if extra_face := next(faces, None):
        raise ActionRejectedError(
            f"Too many faces: the dice run out before the “{extra_face}”.", code="too_many_faces"
        )
    return result
