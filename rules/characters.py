"""The part of a character sheet that the house rules read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rules.dice import UNSKILLED, Die
from rules.edges import Effect, fold_name

SKILLS = {
    "admin": "Knowledge (Admin)",
    "persuasion": "Persuasion",
    "networking": "Networking",
    "astrogation": "Astrogation",
    "gunnery": "Gunnery",
    "piloting": "Piloting",
    "repair": "Repair",
}
ROLES = {
    "captain": "Captain",
    "manager": "Business manager",
    "mate": "First mate",
    "pilot": "Pilot",
    "mechanic": "Mechanic",
    "medic": "Medic",
    "gun": "Hired gun",
    "hand": "Hand",
}
OFFICER_ROLES = ("captain", "manager")


MAX_WOUNDS = 3
MAX_FATIGUE = 2

# Maps a folded skill name or synonym to its `SKILLS` key.
_SKILL_KEYS_BY_NAME = {fold_name(name): key for key, name in SKILLS.items()} | {
    "administration": "admin",
    "knowledge administration": "admin",
}
# Prefixes that identify a skill when it is a label's only word: "Pilot check", "Repairs".
_SKILL_KEYS_BY_PREFIX = {
    "persua": "persuasion",
    "network": "networking",
    "astrogat": "astrogation",
    "gunner": "gunnery",
    "pilot": "piloting",
    "repair": "repair",
}
# Attributes and core skills, which default to d4.
_CORE_TRAITS = {
    *("agility", "smarts", "spirit", "strength", "vigor"),
    *("athletics", "common knowledge", "notice", "persuasion", "stealth"),
}


def get_trait_key(name: str) -> str:
    """Return the `SKILLS` key for `name`, or the folded `name` for any other trait."""
    return _SKILL_KEYS_BY_NAME.get(fold_name(name), fold_name(name))


def get_default_die(key: str) -> Die:
    """Return the die for a trait that is not on the sheet."""
    return Die(4) if key in _CORE_TRAITS else UNSKILLED


def parse_trait_name(label: str) -> str:
    """Extract the trait name from a `label` such as "Vigor roll" or "Pilot check"."""
    trait_words = [
        word for word in label.split() if fold_name(word) not in ("check", "roll", "test")
    ]
    single_word = fold_name(trait_words[0]) if len(trait_words) == 1 else ""
    skill_names = (
        SKILLS[key]
        for prefix, key in _SKILL_KEYS_BY_PREFIX.items()
        if single_word.startswith(prefix)
    )
    return next(
        skill_names, " ".join(trait_words) if get_trait_key(" ".join(trait_words)) else label
    )


@dataclass(frozen=True, eq=False)
class Sheet:
    """A character's traits, Edges and injuries. Hashed by identity, so it is a cheap cache key."""

    # Keyed by `get_trait_key`.
    dice: Mapping[str, Die]
    role: str = "captain"
    edges: tuple[Effect, ...] = ()
    wounds: int = 0
    fatigue: int = 0
    # Display names of the traits that are not in `SKILLS`, by key.
    names: Mapping[str, str] = field(default_factory=dict)

    def resolve_trait(self, trait: str) -> str:
        """Return the trait key to roll. Networking falls back to Persuasion if it has no die."""
        return "persuasion" if trait == "networking" and trait not in self.dice else trait

    def get_die(self, trait: str) -> Die:
        trait = self.resolve_trait(trait)
        return self.dice.get(trait) or get_default_die(trait)

    def get_trait_name(self, trait: str) -> str:
        return SKILLS.get(trait) or self.names.get(trait) or trait.title()

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """The Edges that no other Edge on this sheet replaces."""
        replaced_names = {edge.replaces for edge in self.edges}
        return tuple(edge for edge in self.edges if edge.name not in replaced_names)

    @property
    def bennies_at_reset(self) -> int:
        return sum(edge.bennies_at_reset for edge in self.effects)

    def find_trait_in_label(self, label: str) -> str:
        """Return the key of the first known trait in `label`, or else a key parsed from `label`."""
        known_keys = {*SKILLS, *self.dice, *(trait for edge in self.effects for trait in edge.on)}
        padded_label = f" {fold_name(label)} "
        matches = [
            (padded_label.find(f" {key} "), -len(key), key)
            for key in known_keys
            if f" {key} " in padded_label
        ]
        if matches:
            return min(matches)[2]
        return get_trait_key(parse_trait_name(padded_label))
