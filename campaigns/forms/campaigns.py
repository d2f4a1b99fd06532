from django import forms

from campaigns.actions.campaigns import NewCrew
from campaigns.forms.fields import AmountField, Form, LinesField, TextField
from campaigns.journal.size import MAX_FILE_BYTES
from campaigns.models.campaign import ECONOMIES
from rules.worlds import HOME_PORT, REGIONS, WORLD_NAMES_BY_REGION


class CrewForm(Form):
    ship = TextField(label="The ship's name")
    captain = TextField(label="The captain's name", help_text="The character, not the player.")
    hands = LinesField(
        label="Others aboard", help_text="One on each line. Players can add their own."
    )
    crew = TextField(label="The crew's name", required=False)

    @property
    def new_crew(self) -> NewCrew:
        data = self.cleaned_data
        return NewCrew(data["ship"], data["captain"], data["crew"], data["hands"])


class CampaignForm(CrewForm):
    name = TextField(label="The campaign's name")
    economy = forms.ChoiceField(label="Rules in use", choices=ECONOMIES)
    world = forms.ChoiceField(
        label="Starting world",
        required=False,
        initial=HOME_PORT,
        choices={
            REGIONS[key]: {name: name for name in names.split(", ")}
            for key, names in WORLD_NAMES_BY_REGION.items()
        },
    )
    cash = AmountField(label="Starting cash", required=False, help_text="Type a debt with a minus.")

    field_order = ["name"]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("cash") and data.get("economy") == "business":
            self.add_error(
                "cash",
                forms.ValidationError(
                    "The Business die alone keeps no cash. Clear it, or use both.",
                    code="cash_disabled",
                ),
            )
        data.update(world=data.get("world") or HOME_PORT, cash=data.get("cash") or 0)


class RoleForm(Form):
    as_gm = forms.BooleanField(required=False)


class ArchiveForm(Form):
    archived = forms.BooleanField(required=False)


class ImportForm(Form):
    file = forms.FileField(
        label="Campaign file",
        help_text="A .json file from a GM's Settings.",
        widget=forms.FileInput({"data-most-bytes": MAX_FILE_BYTES}),
    )
