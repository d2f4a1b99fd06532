from collections.abc import Sequence
from typing import Any

from django import forms

from campaigns.actions.corrections import Reason
from campaigns.actions.opening_state import JOB_ROW_LABEL, LOAN_ROW_LABEL
from campaigns.forms.fields import (
    AmountField,
    Form,
    HiddenIntegerField,
    LinesField,
    NumberField,
    TextField,
    build_form_fields,
    set_quantity_unit,
)
from campaigns.forms.rows import ConflictDetectionMixin, RowForm
from campaigns.forms.trade import MAX_DAYS, WorldChoiceField
from campaigns.journal.state import CrewState
from campaigns.models import Job, World
from campaigns.models.base import MAX_NOTE_LENGTH, MAX_STORY_LENGTH
from campaigns.models.crew import BUSINESS_DICE, MAX_UPGRADE_COUNT, filter_fields_for_economy
from rules.business import LENDERS, REPAYMENT_COUNT
from rules.dice import Outcome
from rules.formatting import format_count

OVERRULE_OUTCOMES = {
    str(outcome): outcome
    for outcome in (
        Outcome(0, success=False, critical=True),
        Outcome(0, success=False),
        *(Outcome(0, success=True, raises=raises) for raises in range(4)),
    )
}


class ReasonForm(Form):
    reason = TextField(max_length=MAX_STORY_LENGTH)
    corrects = NumberField(required=False, min_value=1)

    def clean(self) -> None:
        if not self.errors:
            data = self.cleaned_data
            data["reason"] = Reason(data["reason"], data.pop("corrects"))


class DieForm(ReasonForm):
    die = forms.ChoiceField(choices=BUSINESS_DICE)


class CashForm(ReasonForm):
    amount = AmountField()
    payment_key = TextField(label="Payment", required=False)


class MoveDateForm(ReasonForm):
    days = NumberField(min_value=-MAX_DAYS, max_value=MAX_DAYS)


class OverruleForm(ReasonForm):
    question = HiddenIntegerField()
    outcome = forms.TypedChoiceField(
        choices={name: name for name in OVERRULE_OUTCOMES}, coerce=OVERRULE_OUTCOMES.get
    )


class NoteTextForm(Form):
    text = TextField(label="Note", max_length=MAX_NOTE_LENGTH, widget=forms.Textarea({"rows": 4}))


class EditNoteForm(ConflictDetectionMixin, NoteTextForm):
    pass


class NoteForm(NoteTextForm):
    about = forms.ChoiceField(required=False)

    field_order = ["about"]
    stale_choice_messages = {"about": "That job, loan or world is gone."}

    def __init__(self, data: Any, jobs: Sequence[Job], state: CrewState, about: str) -> None:
        super().__init__(data, initial={"about": about})
        worlds = state.worlds if state.campaign.uses_cash else []
        self.fields["about"].choices = [  # type: ignore[attr-defined]
            ("", "The crew"),
            *((f"job_id:{job.pk}", job.title) for job in jobs),
            *((f"loan_id:{loan.pk}", str(loan)) for loan in state.loans),
            *((f"world_id:{world.pk}", world.name) for world in worlds),
        ]

    def clean(self) -> None:
        if about := self.cleaned_data.pop("about", ""):
            field_name, row_id = about.split(":")
            self.cleaned_data[field_name] = int(row_id)


class OpenLoanForm(Form):
    lender = forms.ChoiceField(
        choices={"": "None"} | {key: lender.name for key, lender in LENDERS.items()}
    )
    name = TextField(label="The lender's name", required=False)
    stage = forms.ChoiceField(
        label="Where it stands",
        choices={
            "": "Choose",
            "boost": "Signed this month: the die above includes its boost",
            "short": "Signed this month, when there was room for only one step",
            **{
                str(month_count): f"{format_count(month_count, 'month')} left"
                for month_count in range(REPAYMENT_COUNT, 0, -1)
            },
        },
    )

    @property
    def terms(self) -> dict[str, Any]:
        if not self.has_changed():
            return {}
        data = dict(self.cleaned_data)
        stage = data.pop("stage")
        if not stage.isdecimal():
            return data | {"boost": LENDERS[data["lender"]].boost if stage == "boost" else 1}
        return data | {"repayments": int(stage)}


class JobAboardForm(Form):
    def __init__(self, data: Any, worlds: Sequence[World], **options: Any) -> None:
        super().__init__(data, **options)
        self.fields.update(build_form_fields(Job, "title", "kind", "quantity"))
        set_quantity_unit(self)
        self.fields.update(
            origin=WorldChoiceField(worlds, label="Taken on at", blank="Choose"),
            destination=WorldChoiceField(
                worlds, label="Destination (a lot has none)", blank="None", required=False
            ),
            weeks=NumberField(label="Weeks paid for, if not as suggested", required=False),
            rate=AmountField(label="Rate or worth, if not the usual", required=False),
        )
        haggle_fields = ("accepted_day", "commission", "commission_haggled", "price_change")
        flag_fields = ("illegal", "dodges_tax", "smuggled", "recovered")
        self.fields.update(build_form_fields(Job, *haggle_fields, *flag_fields))
        self.fields["commission"].required = False
        self.fields["price_change"].help_text = "0 if haggled to no effect, and empty if not yet."

    def has_changed(self) -> bool:
        """Return whether any field differs from its default and is not empty."""
        return any(self[name].data for name in self.changed_data)

    @property
    def terms(self) -> dict[str, Any]:
        if not self.has_changed():
            return {}
        return self.cleaned_data | {"commission": self.cleaned_data["commission"] or 0}


class OpeningStateForm(RowForm):
    """The crew's opening state, with optional subforms for open loans and jobs aboard."""

    FIELD_NAMES = (
        *("month", "die", "upgrades", "astrogation_bought", "cargo_hold"),
        *("day", "month_began", "world", "cash", "doubled_up"),
    )
    JOB_ROW_COUNT = 6

    def __init__(self, data: Any, state: CrewState) -> None:
        uses_business, uses_cash = state.campaign.uses_business, state.campaign.uses_cash
        field_names = filter_fields_for_economy(state.campaign, self.FIELD_NAMES)
        field_overrides: dict[str, forms.Field] = {
            "upgrades": LinesField(
                max_line_length=MAX_STORY_LENGTH,
                max_lines=MAX_UPGRADE_COUNT,
                help_text="One on each line.",
            ),
            "world": WorldChoiceField(state.worlds),
            "cash": AmountField(help_text="Type a debt with a minus, such as -300."),
        }
        super().__init__(data, state.crew, *field_names, field_overrides=field_overrides)
        if uses_cash:
            self.fields["day"].help_text = "Counted from the start of the campaign."
            self.fields["month_began"].required = False
            self.fields["month_began"].help_text = "Left alone, a new day begins the month too."
        self.initial["upgrades"] = state.ship.upgrades
        self.characters_by_field = {
            f"purse_{character.pk}": character for character in state.characters if uses_cash
        }
        for name, character in self.characters_by_field.items():
            self.fields[name] = AmountField(
                label=f"{character}'s purse", required=False, min_value=0
            )
            self.initial[name] = character.purse
        self.track_initial_values(*self.characters_by_field)
        keeps_existing = not state.crew.is_bankrupt
        self.existing_loan_labels = [
            f"{loan}, {format_count(loan.repayments, 'month')} left"
            for loan in state.loans
            if keeps_existing
        ]
        self.existing_job_labels = [
            f"{job}: {job.route_text}" for job in state.jobs_aboard if keeps_existing
        ]
        row_options: dict[str, Any] = {"empty_permitted": True, "use_required_attribute": False}
        self.loans = [
            OpenLoanForm(data, prefix=f"loan{index}", **row_options)
            for index in range(REPAYMENT_COUNT + 1 if uses_business else 0)
        ]
        self.work = [
            JobAboardForm(data, state.worlds, prefix=f"work{index}", **row_options)
            for index in range(self.JOB_ROW_COUNT if uses_cash else 0)
        ]

    @property
    def action_arguments(self) -> dict[str, Any]:
        """The keyword arguments for `set_opening_state`."""
        values = self.changed_values
        purse_amounts = {
            character.pk: values.pop(name, None)
            for name, character in self.characters_by_field.items()
        }
        return {
            "values": values,
            "loans": [row.terms for row in self.loans],
            "work": [row.terms for row in self.work],
            "purses": {pk: amount for pk, amount in purse_amounts.items() if amount is not None},
        }

    def clean(self) -> None:
        if self.cleaned_data.get("month_began", 0) is None:
            del self.cleaned_data["month_began"]
        for row_label, rows in ((LOAN_ROW_LABEL, self.loans), (JOB_ROW_LABEL, self.work)):
            for number, row in enumerate(rows, 1):
                for field in row:
                    for error in field.errors.as_data():
                        message = f"{row_label} {number}: {field.label}: {error.messages[0]}"
                        self.add_error(None, forms.ValidationError(message, code=error.code))
