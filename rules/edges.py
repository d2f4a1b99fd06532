"""Edges and Hindrances as `Effect` records. A campaign's custom Edges use the same class."""

import re
import unicodedata
from dataclasses import dataclass

# Values for `Effect.on` that are not trait keys.
EVERY_ROLL, SUPPORT, MONTHLY_TEST = "every roll", "support roll", "monthly test"


@dataclass(frozen=True)
class Effect:
    """How an Edge, a Hindrance or a ship condition changes rolls."""

    name: str
    # The keys of the affected traits. `EVERY_ROLL` does not include `MONTHLY_TEST`.
    on: tuple[str, ...] = ()
    modifier: int = 0
    # Whether `modifier` applies by default. If not, the player enables it per roll.
    ticked: bool = True
    free_reroll: bool = False
    benny_bonus: int = 0
    ignores_penalties: int = 0
    ignores_wounds: int = 0
    allows_bennies: bool = False
    bennies_at_reset: int = 0
    # The name of a lesser effect that this one supersedes.
    replaces: str = ""


_PERSUASION, _NETWORKING = ("persuasion",), ("networking",)
_EFFECTS = (
    Effect("Ace", ("piloting",), ignores_penalties=2),
    Effect("Aristocrat", _NETWORKING, 2, ticked=False),
    Effect("Attractive", _PERSUASION, 1, ticked=False),
    Effect("Very Attractive", _PERSUASION, 2, ticked=False, replaces="Attractive"),
    Effect("Business Administrator", (MONTHLY_TEST,), allows_bennies=True),
    Effect("Charismatic", _PERSUASION, free_reroll=True),
    Effect("Elan", (EVERY_ROLL, MONTHLY_TEST), benny_bonus=2),
    Effect("Fame", _PERSUASION, 1, ticked=False),
    Effect("Famous", _PERSUASION, 2, ticked=False, replaces="Fame"),
    Effect("Luck", bennies_at_reset=1),
    Effect("Great Luck", bennies_at_reset=2, replaces="Luck"),
    Effect("Mr. Fix It", ("repair",), 2),
    Effect("Nerves of Steel", (EVERY_ROLL,), ignores_wounds=1),
    Effect("Improved Nerves of Steel", (EVERY_ROLL,), ignores_wounds=2, replaces="Nerves of Steel"),
    Effect("Reliable", (SUPPORT,), free_reroll=True),
    Effect("Scholar (Admin)", ("admin",), 2),
    Effect("Streetwise", _NETWORKING, 2, ticked=False),
    Effect("Bad Luck", bennies_at_reset=-1),
    Effect("Mean", _PERSUASION, -1),
    Effect("Outsider", _PERSUASION, -2),
    Effect("Tongue-Tied", _PERSUASION, -1),
    Effect("Ugly (Minor)", _PERSUASION, -1),
    Effect("Ugly (Major)", _PERSUASION, -2, replaces="Ugly (Minor)"),
)
PRESETS = {effect.name: effect for effect in _EFFECTS}


def fold_name(name: str) -> str:
    """Normalize `name` for comparison: remove case, accents and punctuation."""
    decomposed = unicodedata.normalize("NFKD", name)
    unaccented = "".join(char for char in decomposed if not unicodedata.combining(char))
    return " ".join(re.findall(r"\w+", unaccented.casefold()))
