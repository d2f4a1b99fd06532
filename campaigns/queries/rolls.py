"""Rolls that can still change: a character's latest, and those of helpers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.db.models import F
from django.utils import timezone

from campaigns.journal.access import CrewAccess
from campaigns.journal.nights import NIGHT_IDLE_TIMEOUT
from campaigns.journal.state import CrewState
from campaigns.models import Character, Event, Night, Topic
from campaigns.models.procedures import Call, Preparation, SupportRoll
from campaigns.queries import history
from rules.characters import get_trait_key
from rules.dice import UNSKILLED, Check, Die, Modifier, TraitRoll
from rules.effects import Adjustment, TraitRollRequest, build_check
from rules.odds import rank_check

ROLL_TOPICS = (Topic.ROLL, Topic.CALL, Topic.MONTH, Topic.DEALING)


@dataclass(frozen=True)
class Helper:
    character: Character
    # The member who rolled its Support.
    member_id: int | None


def get_helpers(state: CrewState, preparation: Preparation) -> dict[int, Helper]:
    """Return the helpers who are still aboard, by the revision of their Support roll."""
    if not preparation.helpers:
        return {}
    revisions = [support_roll.revision for support_roll in preparation.helpers]
    events = Event.objects.filter(campaign=state.campaign, revision__in=revisions)
    characters_by_id = {character.pk: character for character in state.characters}
    return {
        revision: Helper(characters_by_id[character_id], member_id)
        for revision, character_id, member_id in events.values_list(
            "revision", "character", "member_id"
        )
        if character_id in characters_by_id
    }


@dataclass(frozen=True)
class OpenRoll:
    """A free roll that can still be rerolled or given a modifier.

    Without a `character` it uses the GM's Bennies: spending a character's would reveal a secret.
    """

    event: Event
    roll: TraitRoll
    character: Character | None
    member_id: int | None

    def is_editable_by(self, access: CrewAccess) -> bool:
        return (
            access.can_change_roll(self.character, self.member_id)
            if self.character
            else access.is_gm
        )


def _get_last_action(campaign_id: int, character: Character) -> tuple[int, str] | None:
    """Return the action id and topic of the newest public event in which `character` rolled."""
    events = Event.objects.filter(
        campaign=campaign_id, character=character, topic__in=ROLL_TOPICS, secret=False
    )
    return events.order_by("-revision").values_list("action", "topic").first()


def _has_expired(state: CrewState, event: Event) -> bool:
    """Return whether Bennies were reset, the date moved or the night ended after `event`."""
    crew = state.crew
    # An event's day is 0 in a campaign without cash.
    same_date = event.month == crew.month and event.day in (0, crew.day)
    if event.revision < crew.bennies_reset or not same_date:
        return True
    cutoff = timezone.now() - NIGHT_IDLE_TIMEOUT
    current_night = Night.objects.filter(
        crew=crew, first_revision__lte=event.revision, last_at__gte=cutoff
    )
    return event.at < cutoff and not current_night.exists()


def _load_free_roll(state: CrewState, action_id: int, *, gm: bool) -> OpenRoll | None:
    """Return the action's free roll unless it has expired. Its character may have rolled again."""
    events = history.list_action_events(state.campaign.pk, action_id, gm=gm)
    if not events or _has_expired(state, events[0]):
        return None
    event, roll = events[-1], events[-1].parsed_detail.roll
    if roll is None or event.topic != Topic.ROLL or event.crew_id != state.crew.pk:
        return None
    if event.secret or not event.character_id:
        return OpenRoll(event, roll, None, events[0].member_id)
    character = next(
        (candidate for candidate in state.characters if candidate.pk == event.character_id), None
    )
    return OpenRoll(event, roll, character, events[0].member_id) if character else None


def get_open_roll(state: CrewState, action_id: int, *, gm: bool) -> OpenRoll | None:
    """Return the action's free roll, unless it has expired or its character has rolled since."""
    roll = _load_free_roll(state, action_id, gm=gm)
    if roll and roll.character:
        is_latest = _get_last_action(state.campaign.pk, roll.character) == (action_id, Topic.ROLL)
        return roll if is_latest else None
    return roll


def list_open_rolls(
    state: CrewState, characters: Iterable[Character], member_id: int, *, gm: bool
) -> list[OpenRoll]:
    """Return the latest open roll of each of `characters` and of `member_id`, newest first.

    Adding a modifier to another member's roll does not count as a roll by `member_id`.
    """
    campaign_id = state.campaign.pk
    last_actions = filter(
        None, (_get_last_action(campaign_id, character) for character in characters)
    )
    rolls = {
        action_id: _load_free_roll(state, action_id, gm=gm)
        for action_id, topic in last_actions
        if topic == Topic.ROLL
    }
    member_rolls = history.get_visible_events(campaign_id, gm=gm).filter(
        crew=state.crew, topic=Topic.ROLL, member_id=member_id, action=F("revision")
    )
    action_id = member_rolls.order_by("-revision").values_list("action", flat=True).first()
    if action_id and action_id not in rolls:
        rolls[action_id] = get_open_roll(state, action_id, gm=gm)
    return [roll for _, roll in sorted(rolls.items(), reverse=True) if roll]


def build_call_request(call: Call, die: Die | None = None) -> TraitRollRequest:
    return TraitRollRequest(get_trait_key(call.trait), die=die, label=call.trait)


def get_call_adjustments(state: CrewState, character: Character, trait: str) -> list[Adjustment]:
    """Return the adjustments of a pending call, which apply to any free roll of `trait`."""
    call = state.find_call(character, trait)
    return call.preparation.all_adjustments if call else []


def build_free_check(
    state: CrewState,
    character: Character,
    request: TraitRollRequest,
    adjustments: Iterable[Adjustment] = (),
) -> Check:
    return state.build_check(
        character, request, [*get_call_adjustments(state, character, request.trait), *adjustments]
    )


@dataclass(frozen=True)
class SupportRequest:
    """A roll that requests Support, with the Support so far and the available helpers."""

    roll_id: str
    roller: Character
    # The default trait for a helper's roll.
    trait: str
    support_rolls: list[tuple[SupportRoll, Helper | None]]
    available_helpers: list[Character]


def build_support_request(
    state: CrewState,
    roll_id: str,
    roller: Character,
    request: TraitRollRequest,
    preparation: Preparation,
) -> SupportRequest:
    helpers = get_helpers(state, preparation)
    support_rolls = [(support, helpers.get(support.revision)) for support in preparation.helpers]
    has_capacity = len(support_rolls) < state.campaign.helpers
    involved = (roller, *(helper.character for helper in helpers.values()))
    available_helpers = [
        character for character in state.characters if has_capacity and character not in involved
    ]
    return SupportRequest(roll_id, roller, request.trait, support_rolls, available_helpers)


@dataclass(frozen=True)
class CallSummary:
    call: Call
    character: Character
    check: Check
    is_on_sheet: bool
    support_request: SupportRequest | None


def list_calls(state: CrewState) -> list[CallSummary]:
    summaries = []
    for call in state.calls:
        character, request, preparation = (
            state.get_character(call.character_id),
            build_call_request(call),
            call.preparation,
        )
        check = state.build_check(character, request, preparation.all_adjustments)
        support_request = (
            build_support_request(state, f"call-{call.pk}", character, request, preparation)
            if preparation.wants_help
            else None
        )
        is_on_sheet = character.sheet.resolve_trait(request.trait) in character.sheet.dice
        summaries.append(CallSummary(call, character, check, is_on_sheet, support_request))
    return summaries


@dataclass(frozen=True)
class TraitChecks:
    """The `Check` for each of a character's traits, by trait key."""

    character: Character
    checks: dict[str, Check]
    # By trait, the Edges that a pending call has enabled or disabled. They get no checkbox.
    call_edges: dict[str, set[Modifier]]

    def suggest_support_trait(self, trait: str) -> str:
        """Return `trait` if the character is trained in it, otherwise their best trait."""
        trait = self.character.sheet.resolve_trait(trait)
        if trait in self.checks and self.checks[trait].die != UNSKILLED:
            return trait
        return max(self.checks, key=lambda key: rank_check(self.checks[key]))

    def _group_effects(
        self, select_effects: Callable[[Check, set[Modifier]], Iterable[Modifier | str]]
    ) -> dict[Modifier | str, str]:
        """Map each selected effect to the labels of its traits, or to "" if it is on all."""
        labels_by_effect: defaultdict[Modifier | str, list[str]] = defaultdict(list)
        for trait, check in self.checks.items():
            for effect in select_effects(check, self.call_edges[trait]):
                labels_by_effect[effect].append(check.label)
        return {
            effect: "" if len(trait_labels) == len(self.checks) else ", ".join(trait_labels)
            for effect, trait_labels in labels_by_effect.items()
        }

    @property
    def enabled_edges(self) -> dict[Modifier | str, str]:
        """The optional Edges that are enabled by default."""
        return self._group_effects(
            lambda check, call_edges: [
                edge for edge in check.modifiers if edge.source == "edge" and edge not in call_edges
            ]
        )

    @property
    def disabled_edges(self) -> dict[Modifier | str, str]:
        """The optional Edges that are disabled by default."""
        return self._group_effects(
            lambda check, call_edges: [edge for edge in check.unticked if edge not in call_edges]
        )

    @property
    def fixed_effects(self) -> dict[Modifier | str, str]:
        """The modifiers and rerolls that the roller cannot toggle."""
        return self._group_effects(
            lambda check, call_edges: [
                *(
                    modifier
                    for modifier in check.modifiers
                    if modifier.source != "edge" or modifier in call_edges
                ),
                *check.reroll_descriptions,
            ]
        )


def build_trait_checks(
    state: CrewState, character: Character, *, supporting: bool = False
) -> TraitChecks:
    sheet, ship_effects = character.sheet, state.ship_effects
    checks, call_edges = {}, {}
    for trait in state.get_traits(character):
        adjustments = [] if supporting else get_call_adjustments(state, character, trait)
        checks[trait] = build_check(
            sheet, TraitRollRequest(trait, supporting=supporting), ship_effects, adjustments
        )
        call_edges[trait] = {adjustment.modifier for adjustment in adjustments}
    return TraitChecks(character, checks, call_edges)
