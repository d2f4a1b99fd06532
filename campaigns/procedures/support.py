"""Support rolls for a procedure's roll or a called roll."""

from collections.abc import Sequence
from typing import Protocol

from campaigns.journal.action import Action
from campaigns.models import Character, Event, EventDetail
from campaigns.models.procedures import Preparation, SupportRoll
from campaigns.procedures import amendments, dice
from campaigns.procedures.amendments import Amendment
from campaigns.queries.rolls import get_helpers
from rules.dice import TraitRoll, evaluate_throw
from rules.effects import Adjustment, TraitRollRequest, describe_support_outcome
from rules.errors import ActionRejectedError
from rules.formatting import format_count


class PendingRoll(Protocol):
    """A trait roll before its throw. Implemented by `ProcedureRunner` and `CallEditor`."""

    action: Action

    @property
    def preparation(self) -> Preparation: ...

    @property
    def label(self) -> str: ...

    @property
    def roller(self) -> Character | None: ...

    def log_event(
        self, text: str, detail: EventDetail, character: Character | None = None
    ) -> Event: ...


def request_support(action: Action, preparation: Preparation) -> None:
    if not action.campaign.helpers:
        raise ActionRejectedError("This campaign plays without Support.", code="support_disabled")
    if preparation.wants_help:
        raise ActionRejectedError(
            "Help has been asked for already.", code="support_already_requested"
        )
    preparation.wants_help = True


def _build_support_detail(roll: TraitRoll) -> EventDetail:
    return EventDetail(lines=(describe_support_outcome(roll.outcome),), roll=roll)


def roll_support(
    pending_roll: PendingRoll,
    helper: Character,
    trait: str,
    typed_faces: dice.TypedFaces,
    adjustments: Sequence[Adjustment],
) -> None:
    action, preparation, max_helper_count = (
        pending_roll.action,
        pending_roll.preparation,
        pending_roll.action.campaign.helpers,
    )
    if not preparation.wants_help:
        raise ActionRejectedError(
            "Nobody is asking for help with this roll now.", code="support_not_requested"
        )
    helpers = get_helpers(action.state, preparation).values()
    if helper in (pending_roll.roller, *(other_helper.character for other_helper in helpers)):
        raise ActionRejectedError(
            f"{helper} has a part in this roll already.", code="helper_already_involved"
        )
    if len(preparation.helpers) >= max_helper_count:
        helper_names = ", ".join(support_roll.helper for support_roll in preparation.helpers)
        raise ActionRejectedError(
            f"A roll takes {format_count(max_helper_count, 'helper')} here, "
            f"and this one has {helper_names or 'none'}.",
            code="helper_limit",
        )
    adjustments = amendments.authorize_adjustments(action, adjustments)
    check = action.state.build_check(helper, TraitRollRequest(trait, supporting=True), adjustments)
    roll = evaluate_throw(check, dice.throw_trait_dice(action, check, typed_faces))
    text = (
        f"Support for {pending_roll.roller}: "
        f"{helper} rolls {check.label}, {dice.format_result(roll)}."
    )
    event = pending_roll.log_event(text, _build_support_detail(roll), helper)
    preparation.helpers.append(SupportRoll(event.revision, helper.name, roll))


def _get_support_roll(pending_roll: PendingRoll, revision: int) -> SupportRoll:
    for support_roll in pending_roll.preparation.helpers:
        if support_roll.revision == revision:
            return support_roll
    raise ActionRejectedError(
        "That helper has been struck, or the roll has been made.", code="helper_not_found"
    )


def amend_support(
    pending_roll: PendingRoll, revision: int, expected_throw_count: int, amendment: Amendment
) -> None:
    """Amend the Support roll logged at `revision`. Reject a stale `expected_throw_count`."""
    action, support_roll = pending_roll.action, _get_support_roll(pending_roll, revision)
    helper = get_helpers(action.state, pending_roll.preparation).get(revision)
    if helper is None or expected_throw_count != len(support_roll.roll.throws):
        raise ActionRejectedError(
            f"Nothing was done, because {support_roll.helper}'s roll has changed. "
            "Look at it again.",
            code="support_roll_changed",
        )
    amendments.require_roll_permission(action, helper.character, helper.member_id)
    support_roll.roll, description = amendments.amend_roll(
        action, helper.character, support_roll.roll, amendment
    )
    pending_roll.log_event(
        f"Support for {pending_roll.roller}: {description}",
        _build_support_detail(support_roll.roll),
        helper.character,
    )


def strike_support(pending_roll: PendingRoll, revision: int) -> None:
    pending_roll.action.require_gm("strike a helper")
    support_roll = _get_support_roll(pending_roll, revision)
    pending_roll.preparation.helpers.remove(support_roll)
    pending_roll.log_event(
        f"{pending_roll.label}: the GM strikes {support_roll.helper}'s Support.", EventDetail()
    )
