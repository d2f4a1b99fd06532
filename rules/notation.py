"""Parse dice notation: s8+2, s8w10t6 and e6 for traits; 2d6+1, d8! and 10*d10 for sums.

The commands, groups and labels of Discord bots and Roll20 are also accepted.
"""

import re
from dataclasses import dataclass, replace
from math import prod
from typing import NoReturn

from rules.dice import (
    DEFAULT_TARGET,
    TRAIT_SIDES,
    WILD_SIDES,
    Check,
    Die,
    DieResult,
    FaceGenerator,
    Modifier,
    roll_acing_die,
)
from rules.errors import ActionRejectedError

MAX_EXPRESSION_LENGTH = 80
MAX_DICE_COUNT = 100
MAX_SIDES = 1000
MAX_NUMBER = 1_000_000

_COMMAND_SYNTAX = re.compile(r"(?i)^[\s`]*(?:[/!.](?:roll|r)(?![a-ce-rt-z])|[/!])|\[\[|\]\]|`")
_SECRET_COMMAND = re.compile(
    r"(?i)[\s`]*[/!](?:(?:gm|blind|secret|self|private)r(?:oll)?|[gbsp]r|w\s+gm\b)"
    r"(?:\s*/r(?:oll)?)?"
)
_TARGET = r"(?:(?:tn?|vs\.?|>=?)(?=\s*[0-9])|(?<=[0-9])t(?=\s*$))"
_WILD = r"w(?:\s*d)?(?=\s*[0-9])"
_UNSUPPORTED = r"(?:k[hl]?|d[hl]|adv|advantage|disadvantage)(?=\s*$)"
_LABEL = (
    rf"(?:(?<=[\s!])|(?=[:,;]))(?!{_TARGET}|{_WILD})(?:-\s+)?[^-+*/0-9#\s][^0-9#+]*?"
    rf"(?=\s*(?:$|#|[-+][-+\s]*d?[0-9])|\s+(?:{_TARGET}|{_WILD}))"
)


@dataclass(frozen=True)
class DiceGroup:
    count: int
    sides: int
    aces: bool


@dataclass(frozen=True)
class DiceSum:
    """A sum of `terms`, each a product of factors. Subtraction is a factor of -1."""

    terms: tuple[tuple[int | DiceGroup, ...], ...]
    label: str = ""

    def roll_dice(self, generate_face: FaceGenerator) -> tuple[tuple[DieResult, ...], int]:
        """Return the result of each die, and the total."""
        results: list[DieResult] = []

        def evaluate_factor(factor: int | DiceGroup) -> int:
            if isinstance(factor, int):
                return factor
            sides = factor.sides
            faces_per_die = [
                roll_acing_die(sides, generate_face) if factor.aces else (generate_face(sides),)
                for _ in range(factor.count)
            ]
            results.extend(DieResult(sides, faces) for faces in faces_per_die)
            return sum(map(sum, faces_per_die))

        total = sum(prod(map(evaluate_factor, term)) for term in self.terms)
        return tuple(results), total


class NotationParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.token_start = 0
        self.dice_count = 0
        # The label fragments, and their (start, end) indexes in `text`.
        self.label_parts: list[str] = []
        self.label_spans: list[tuple[int, int]] = []

    def consume_token(self, pattern: str) -> str:
        """Advance past `pattern` and return the match in lower case, or "" if it does not match."""
        match = re.compile(rf"\s*({pattern})", re.IGNORECASE | re.ASCII).match(
            self.text, self.position
        )
        if not match:
            return ""
        self.token_start, self.position = match.start(1), match.end()
        return match[1].lower()

    def raise_expected(self, expected: str) -> NoReturn:
        remainder = self.text[self.position :].lstrip()
        location = (
            f"at “{remainder}” (position {len(self.text) - len(remainder) + 1})"
            if remainder
            else "at the end"
        )
        raise ActionRejectedError(f"Expected {expected} {location}.", code="notation_syntax")

    def raise_invalid(self, reason: str, *, code: str) -> NoReturn:
        token = self.text[self.token_start : self.position]
        raise ActionRejectedError(
            f"At “{token}” (position {self.token_start + 1}): {reason}.",
            code=code,
        )

    def parse_number(self, description: str, minimum: int, maximum: int) -> int:
        digits = self.consume_token("[0-9]+") or self.raise_expected(description)
        if not minimum <= int(digits) <= maximum:
            self.raise_invalid(
                f"{description} must be from {minimum} to {maximum:,}", code="notation_out_of_range"
            )
        return int(digits)

    def parse_trait_sides(self) -> int:
        sides = self.parse_number("the sides of the die", 0, MAX_NUMBER)
        if sides not in TRAIT_SIDES:
            self.raise_invalid(
                f"a trait die has {', '.join(map(str, TRAIT_SIDES))} sides",
                code="notation_trait_die_invalid",
            )
        return sides

    def parse_sign(self) -> int:
        """Return the next term's sign as 1 or -1, or 0 if absent. Macros may write "+ -1"."""
        signs = self.consume_token(r"[-+](?:\s*[-+])?")
        return (-1) ** signs.count("-") if signs else 0

    def parse_label(self) -> None:
        """Consume an optional label. Digits need # or brackets, so a label cannot hide a number."""
        if self.consume_token(_UNSUPPORTED):
            self.raise_invalid(
                "the tray does not keep, drop or reroll dice", code="notation_unsupported"
            )
        if self.consume_token(r"#.*|\[[^][]*\]") or self.consume_token(_LABEL):
            self.label_parts.append(
                self.text[self.token_start : self.position].strip(" #[]!:,;-\"'“”")
            )
            self.label_spans.append((self.token_start, self.position))

    def parse_trait_options(self, die: Die, wild_sides: int, bonus: int = 0) -> Check:
        options: dict[str, int] = {}
        while True:
            self.parse_label()
            if sign := self.parse_sign():
                bonus += sign * self.parse_number("a modifier", 0, 100)
                continue
            option = (
                "t"
                if self.consume_token(_TARGET)
                else self.consume_token(_WILD)[:1]
                if wild_sides
                else ""
            )
            if not option:
                break
            if option in options:
                self.raise_invalid("that is given twice", code="notation_duplicate_option")
            options[option] = (
                self.parse_trait_sides()
                if option == "w"
                else self.parse_number("the target", 1, 100)
            )
        if abs(bonus) > 100:
            self.raise_invalid(
                f"modifiers add up to {bonus:+d}, but the limit is 100 either way",
                code="notation_modifier_limit",
            )
        check = Check(
            "", die, wild=options.get("w", wild_sides), target=options.get("t", DEFAULT_TARGET)
        )
        return check.with_modifier(Modifier("Modifier", bonus))

    def parse_grouped_die(self) -> tuple[int, int]:
        """Parse one die of a Roll20 group, and return its side count and modifier."""
        self.consume_token("1?d") or self.raise_expected("one die, such as 1d8!,")
        sides = self.parse_trait_sides()
        self.consume_token(f"!!?|e{sides}|[ex]") or self.raise_expected("a ! to let the die ace")
        self.consume_token(r"\[[^][]*\]")
        sign = self.parse_sign()
        return sides, sign and sign * self.parse_number("a modifier", 0, 100)

    def parse_group(self) -> Check:
        """Parse a Roll20 trait roll, such as {1d8!,1d6!}kh1."""
        sides, bonus = self.parse_grouped_die()
        self.consume_token(",") or self.raise_expected("a comma and the Wild Die")
        wild_sides, wild_bonus = self.parse_grouped_die()
        if bonus != wild_bonus:
            self.raise_invalid(
                "a modifier counts for both dice, so put it after the kh1",
                code="notation_modifier_mismatch",
            )
        self.consume_token("[})]") or self.raise_expected("a closing }")
        self.consume_token("(?:kh?1?|dl?1)(?![0-9a-z])") or self.raise_expected(
            "kh1, to keep the higher die,"
        )
        if sides == WILD_SIDES:
            sides, wild_sides = wild_sides, sides
        return self.parse_trait_options(Die(sides), wild_sides, bonus)

    def parse_factor(self) -> int | DiceGroup:
        count = 1
        if not self.consume_token(r"d(?![a-z])"):
            if not re.match(r"\s*[0-9]+\s*[dD](?![a-zA-Z])", self.text[self.position :]):
                return self.parse_number("a number or a die", 0, MAX_NUMBER)
            count = self.parse_number("the number of dice", 1, MAX_DICE_COUNT)
            self.consume_token("d")
        sides = (
            100
            if self.consume_token("%")
            else self.parse_number("the sides of the die", 2, MAX_SIDES)
        )
        self.dice_count += count
        if self.dice_count > MAX_DICE_COUNT:
            self.raise_invalid(
                f"the roll has {self.dice_count} dice, but the limit is {MAX_DICE_COUNT}",
                code="notation_dice_limit",
            )
        aces = self.consume_token(rf"!!?|(?<=[0-9])e(?:{sides})?(?![0-9a-z])")
        return DiceGroup(count, sides, aces=bool(aces))

    def parse_sum(self) -> DiceSum:
        terms: list[tuple[int | DiceGroup, ...]] = []
        sign = self.parse_sign() or 1
        while sign:
            term = [sign, self.parse_factor()]
            while self.consume_token(r"[*×]|x(?=\s*d?[0-9])"):
                term.append(self.parse_factor())
            terms.append(tuple(term))
            self.parse_label()
            sign = self.parse_sign()
        return DiceSum(tuple(terms))

    def parse_roll(self) -> Check | DiceSum:
        if self.consume_token(r"\{|\((?=[^()]*,)"):
            return self.parse_group()
        prefix = self.consume_token(r"s\s*w|s|e")
        if not prefix:
            return self.parse_sum()
        self.consume_token("1?d")
        die = Die(self.parse_trait_sides())
        self.consume_token("!!?")
        return self.parse_trait_options(die, 0 if prefix == "e" else WILD_SIDES)


def strip_secret_command(text: str) -> tuple[str, bool]:
    """Return `text` without a leading secret-roll command, and whether it had one."""
    match = _SECRET_COMMAND.match(text)
    return (text[match.end() :], True) if match else (text, False)


def parse_notation(text: str, label: str = "") -> Check | DiceSum:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ActionRejectedError(
            f"The roll is {len(text):,} characters long, but the limit is {MAX_EXPRESSION_LENGTH}.",
            code="notation_too_long",
        )
    # Replace command syntax with spaces, so that error positions match the input.
    parser = NotationParser(_COMMAND_SYNTAX.sub(lambda match: " " * len(match[0]), text))
    roll = parser.parse_roll()
    parser.parse_label()
    if parser.text[parser.position :].strip():
        parser.raise_expected(
            "a modifier such as +2, or a label (with # before it, if it has numbers),"
        )
    expression = parser.text
    for start, end in reversed(parser.label_spans):
        expression = expression[:start] + expression[end:]
    expression = " ".join(expression.split())
    label = ", ".join(dict.fromkeys(filter(None, [label, *parser.label_parts])))
    if isinstance(roll, Check):
        return replace(roll, label=label or expression)
    if not parser.dice_count:
        raise ActionRejectedError(
            "There is no die in that. Try s8, e6, d8! or 2d6+1.", code="notation_no_dice"
        )
    return replace(roll, label=f"{label}, {expression}" if label else expression)
