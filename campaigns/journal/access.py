"""A member's permissions on one crew."""

from dataclasses import dataclass
from typing import Literal

from campaigns.journal.state import CrewState
from campaigns.models import Call, Character, Membership


@dataclass(frozen=True)
class CrewAccess:
    member: Membership
    crew_id: int
    # Whether a GM is viewing as a player, which suspends GM permissions.
    as_player: bool = False

    @property
    def is_gm(self) -> bool:
        return self.member.is_gm and not self.as_player

    @property
    def name(self) -> str:
        return self.member.user.name

    def plays_character(self, character: Character) -> bool:
        return character.player_id == self.member.pk

    def controls_character(self, character: Character) -> bool:
        return self.is_gm or self.plays_character(character)

    def can_change_roll(self, character: Character, member_id: int | None) -> bool:
        """Return whether this member is a GM, plays `character`, or is `member_id`, who rolled."""
        return (
            self.controls_character(character)
            or member_id == self.member.pk
            or not (member_id or character.player_id)
        )

    @property
    def situation_source(self) -> Literal["situation", "player"]:
        """The `Modifier.source` of a situational modifier that this member adds."""
        return "situation" if self.is_gm else "player"

    @property
    def removable_sources(self) -> tuple[str, ...]:
        """The `Modifier.source` values that this member may remove from a roll."""
        return ("edge", "player", "situation") if self.is_gm else ("edge", "player")

    def can_withdraw_call(self, call: Call) -> bool:
        """Allow a GM, or the caller if `call` has no Support and no GM modifier."""
        sources = {adjustment.modifier.source for adjustment in call.preparation.all_adjustments}
        return self.is_gm or (
            call.member_id == self.member.pk and sources <= set(self.removable_sources)
        )

    def can_act(self, state: CrewState) -> bool:
        return (
            self.member.is_gm
            or self.member.crew_id == self.crew_id
            or any(map(self.plays_character, state.characters))
        )

    def can_decide_money(self, state: CrewState) -> bool:
        return self.is_gm or not state.campaign.gm_decides_money

    def can_land(self, state: CrewState) -> bool:
        return self.is_gm or state.campaign.players_land

    def can_type_dice(self, state: CrewState) -> bool:
        return self.is_gm or not state.campaign.gm_types_dice
