from django import forms

from campaigns.forms.fields import AmountField, Form, NumberField, TextField
from campaigns.forms.trade import MAX_DAYS
from campaigns.models.crew import MAX_TONS
from campaigns.models.voyages import MIN_PENALTY
from rules.damage import DAMAGE_GRADES, SHIP_SKILLS
from rules.jobs import JOB_KINDS


class CourseForm(Form):
    world_id = forms.IntegerField()
    days = NumberField(label="Days", required=False, min_value=0, max_value=MAX_DAYS)


class FlightForm(CourseForm):
    do = forms.ChoiceField(choices={"fly": "Fly", "depart": "Depart"}, required=False)


class PassDaysForm(Form):
    days = NumberField(label="Days", min_value=1, max_value=MAX_DAYS)


class WorldPositionForm(Form):
    bearing = NumberField(min_value=0, max_value=359)
    depth = NumberField(min_value=0, max_value=100)


class DamageForm(Form):
    name = TextField(label="What is damaged", required=False, help_text="Rolls show this name.")
    grade = forms.ChoiceField(choices=DAMAGE_GRADES)
    penalty = NumberField(
        required=False,
        min_value=MIN_PENALTY,
        max_value=-MIN_PENALTY,
        help_text="If it has one. 2 and -2 both take 2 off a roll.",
    )
    skills = forms.MultipleChoiceField(
        label="On",
        required=False,
        choices={skill: skill.capitalize() for skill in SHIP_SKILLS},
        widget=forms.CheckboxSelectMultiple,
    )

    def clean_penalty(self) -> int:
        return -abs(int(self.cleaned_data["penalty"] or 0))


class ChanceFindForm(Form):
    title = TextField(label="What it is")
    rate = AmountField(label="Worth", min_value=0, initial=JOB_KINDS["salvage"].rate)
    extra_tons = NumberField(
        label="Hold space in tons", required=False, min_value=0, max_value=MAX_TONS
    )

    def clean_extra_tons(self) -> int:
        return int(self.cleaned_data["extra_tons"] or 0)
