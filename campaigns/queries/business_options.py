"""The available spends and loans, and the result of each."""

from dataclasses import dataclass

from campaigns.journal.state import CrewState
from campaigns.models import Damage
from campaigns.queries.port import list_repaired_damage
from rules import business, month_end, previews
from rules.damage import GRADES_BY_REPAIR
from rules.dice import UNSKILLED, Check
from rules.errors import ActionRejectedError
from rules.odds import rank_check


@dataclass(frozen=True)
class BusinessOption:
    """A spend or a loan, with the resulting state or the reason it is rejected."""

    key: str
    name: str
    effect: str
    resulting_state: business.BusinessState | None
    warnings: list[str]
    rejection_message: str = ""
    # The roll that it would require.
    check: Check | None = None
    # The damage that it would repair. None unless it is a repair.
    repaired_damage: list[Damage] | None = None

    @property
    def is_loan(self) -> bool:
        return self.key in business.LENDERS


def get_best_cargo_check(state: CrewState) -> Check:
    checks = [
        state.build_check(character, month_end.build_cargo_roll(skill))
        for character in state.characters
        for skill in month_end.CARGO_SKILLS
    ]
    return max(checks, key=rank_check, default=Check("Nobody", UNSKILLED))


def build_option(state: CrewState, key: str) -> BusinessOption:
    before, lender = state.business_state, business.LENDERS.get(key)
    try:
        state.require_no_procedure()
        after, rejection = (
            (business.apply_loan if lender else business.apply_spend)(before, key),
            "",
        )
    except ActionRejectedError as error:
        after, rejection = None, str(error)
    if lender:
        name, effect = f"{lender.name} loan", previews.describe_loan(key, before, after)
    else:
        name, effect = business.SPENDS[key].name, previews.describe_spend(key, before)
    if after is None:
        return BusinessOption(key, name, effect, None, [], rejection)
    check = get_best_cargo_check(state) if key == "cargo_hold" else None
    warnings = previews.list_warnings(before, after, state.admin_die)
    repaired_damage = list_repaired_damage(state, key) if key in GRADES_BY_REPAIR else None
    return BusinessOption(key, name, effect, after, warnings, "", check, repaired_damage)


def list_options(state: CrewState) -> list[BusinessOption]:
    return [build_option(state, key) for key in (*business.SPENDS, *business.LENDERS)]
