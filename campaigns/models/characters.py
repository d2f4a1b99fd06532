"""Characters, with the parts of their sheets that affect rolls."""

from functools import lru_cache
from typing import Annotated, Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models.accounts import Membership
from campaigns.models.base import (
    MAX_NAME_LENGTH,
    VoidableModel,
    build_choice_constraint,
    build_range_validators,
)
from campaigns.models.crew import SKILL_DICE, Crew
from rules.characters import MAX_FATIGUE, MAX_WOUNDS, ROLES, SKILLS, Sheet, get_trait_key
from rules.dice import STARTING_BENNIES, UNSKILLED, Die
from rules.edges import EVERY_ROLL, PRESETS, SUPPORT, Effect

MAX_BENNIES = 99


MAX_EDGE_COUNT = 60
MAX_TRAIT_COUNT = 60
MAX_MODIFIER = 20

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
ModifierValue = Annotated[int, msgspec.Meta(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
DieText = Annotated[str, msgspec.Meta(pattern=r"^d(4|6|8|10|12)([+-][1-9][0-9]?)?$")]


class CustomEdge(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A user-defined effect. `on` lists trait names; if empty, it applies to every roll."""

    name: Name
    on: Annotated[tuple[Name, ...], msgspec.Meta(max_length=MAX_TRAIT_COUNT)] = ()
    modifier: ModifierValue = 0
    # Whether it applies by default.
    ticked: bool = True
    free_reroll: bool = False
    benny_bonus: ModifierValue = 0

    @property
    def effect(self) -> Effect:
        trait_keys = tuple(
            SUPPORT if key == "support" else key for key in map(get_trait_key, self.on)
        )
        return Effect(
            self.name,
            trait_keys or (EVERY_ROLL,),
            self.modifier,
            self.ticked,
            self.free_reroll,
            self.benny_bonus,
        )


SHEET_LIST_TYPES: dict[str, Any] = {
    "traits": Annotated[list[tuple[Name, DieText]], msgspec.Meta(max_length=MAX_TRAIT_COUNT)],
    "edges": Annotated[list[Name], msgspec.Meta(max_length=MAX_EDGE_COUNT)],
    "own_edges": Annotated[list[CustomEdge], msgspec.Meta(max_length=MAX_EDGE_COUNT)],
}


def _build_skill_field(skill: str, default: Die = UNSKILLED) -> Any:
    return models.CharField(SKILLS[skill], max_length=5, choices=SKILL_DICE, default=str(default))


@lru_cache(maxsize=2048)
def _build_sheet(
    role: str, skill_dice: tuple[str, ...], lists_json: bytes, wounds: int, fatigue: int
) -> Sheet:
    """Build a `Sheet`. The cache is keyed by value, so editing a row needs no invalidation."""
    lists_type = tuple[list[tuple[str, str]], list[str], list[CustomEdge]]
    traits, edges, custom_edges = msgspec.json.decode(lists_json, type=lists_type)
    dice = {get_trait_key(name): die for name, die in traits}
    dice |= {key: die for key, die in zip(SKILLS, skill_dice, strict=True) if die}
    # A custom Edge overrides a preset of the same name.
    effects = {name: PRESETS[name] for name in edges if name in PRESETS}
    effects |= {edge.name: edge.effect for edge in custom_edges}
    return Sheet(
        {key: Die.parse(die) for key, die in dice.items()},
        role,
        tuple(effects.values()),
        wounds,
        fatigue,
        {get_trait_key(name): name for name, _ in traits},
    )


class Character(VoidableModel):
    crew = models.ForeignKey(Crew, models.CASCADE, related_name="characters", editable=False)
    player = models.ForeignKey(Membership, models.SET_NULL, null=True, editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    role = models.CharField(max_length=8, choices=ROLES, default="hand")
    admin = _build_skill_field("admin")
    persuasion = _build_skill_field("persuasion", Die(4))
    networking = models.CharField(
        SKILLS["networking"],
        max_length=5,
        choices={"": "same as Persuasion"} | SKILL_DICE,
        blank=True,
    )
    astrogation = _build_skill_field("astrogation")
    gunnery = _build_skill_field("gunnery")
    piloting = _build_skill_field("piloting")
    repair = _build_skill_field("repair")
    # [name, die] pairs for the traits that have no column.
    traits = models.JSONField("other traits", default=list, blank=True)
    # Names. A name that is not in PRESETS is stored but has no effect.
    edges = models.JSONField("Edges and Hindrances", default=list, blank=True)
    # Serialized `CustomEdge` objects.
    own_edges = models.JSONField("the table's own effects", default=list, blank=True)
    wounds = models.PositiveSmallIntegerField(
        "Wounds", default=0, validators=build_range_validators(0, MAX_WOUNDS)
    )
    fatigue = models.PositiveSmallIntegerField(
        "Fatigue", default=0, validators=build_range_validators(0, MAX_FATIGUE)
    )
    bennies = models.PositiveSmallIntegerField(
        "Bennies", default=STARTING_BENNIES, validators=build_range_validators(0, MAX_BENNIES)
    )
    starting_bennies = models.PositiveSmallIntegerField(
        "Bennies after a reset, before Luck",
        default=STARTING_BENNIES,
        validators=build_range_validators(0, MAX_BENNIES),
    )
    aboard = models.BooleanField("on the crew list", default=True)
    # Personal cash. Always equal to the balance of the newest `PurseEntry`.
    purse = models.PositiveBigIntegerField(default=0, editable=False)
    # The character's weight in the last share-out, or null before the first.
    parts = models.PositiveSmallIntegerField(null=True, editable=False)

    unjournaled_fields = ("player_id", "purse")

    class Meta:
        constraints = [build_choice_constraint("character", "role", ROLES)]
        indexes = [
            models.Index(
                fields=["crew"], condition=models.Q(aboard=True, void=False), name="hands_aboard"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        for label, entries, limit in (
            ("other traits", self.traits, MAX_TRAIT_COUNT),
            ("Edges and Hindrances", self.edges, MAX_EDGE_COUNT),
            ("of the table's own effects", self.own_edges, MAX_EDGE_COUNT),
        ):
            if isinstance(entries, list) and len(entries) > limit:
                raise ValidationError(
                    f"That would make {len(entries)} {label}, but a sheet holds at most {limit}.",
                    code="sheet_limit",
                )
        for field_name, list_type in SHEET_LIST_TYPES.items():
            try:
                msgspec.convert(getattr(self, field_name), list_type)
            except msgspec.ValidationError as error:
                raise ValidationError(
                    f"A sheet holds up to {MAX_TRAIT_COUNT} other traits and {MAX_EDGE_COUNT} "
                    f"Edges of each kind, with names of up to {MAX_NAME_LENGTH} characters.",
                    code="sheet_limit",
                ) from error

    @property
    def sheet(self) -> Sheet:
        skill_dice = tuple(getattr(self, key) for key in SKILLS)
        lists_json = msgspec.json.encode([self.traits, self.edges, self.own_edges])
        return _build_sheet(self.role, skill_dice, lists_json, self.wounds, self.fatigue)

    @property
    def custom_edges(self) -> list[CustomEdge]:
        return msgspec.convert(self.own_edges, list[CustomEdge])

    @property
    def has_blank_sheet(self) -> bool:
        """Whether every skill and sheet list still has its default value."""
        blank_character = Character()
        return all(
            getattr(self, name) == getattr(blank_character, name)
            for name in (*SKILLS, *SHEET_LIST_TYPES)
        )

    @property
    def bennies_at_reset(self) -> int:
        return max(0, min(MAX_BENNIES, self.starting_bennies + self.sheet.bennies_at_reset))
