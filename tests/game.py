"""A test campaign with a GM and a player who plays the captain, and helpers for its actions."""

import html
import re
from datetime import timedelta

from django.apps import apps
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import campaigns, jobs, prepared_jobs, procedures, voyages
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import (
    Campaign,
    Character,
    Crew,
    Event,
    Job,
    JournaledModel,
    LedgerEntry,
    Night,
    World,
)
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.runner import RollAttempt
from tests.factories import MembershipFactory, UserFactory


class Game:
    def __init__(self, hands=("Sparrow",)):
        new_crew = campaigns.NewCrew("Second Wind", "Flint", hands=hands)
        self.gm = campaigns.create_campaign(
            UserFactory(may_create=True), name="Drift", crew=new_crew
        )
        self.crew_id = self.gm.crew_id
        self.campaign_id = self.gm.member.campaign_id
        self.player = self.add_member()
        self.set_captain(player=self.player.member)

    def add_member(self, **values):
        return CrewAccess(MembershipFactory(crew=self.crew, **values), self.crew_id)

    @property
    def state(self):
        return CrewState.load(self.crew_id)

    @property
    def crew(self):
        return self.state.crew

    @property
    def captain(self):
        return (
            Character.objects.filter(crew=self.crew_id)
            .select_related("player__user")
            .earliest("pk")
        )

    @property
    def question_number(self):
        return self.crew.question_number

    @property
    def events(self):
        return Event.objects.filter(campaign=self.campaign_id).order_by("revision")

    def set_campaign(self, **values):
        Campaign.objects.filter(pk=self.campaign_id).update(changed_at=timezone.now(), **values)

    def set_crew(self, **values):
        Crew.objects.filter(pk=self.crew_id).update(**values)
        self.set_campaign()

    def set_captain(self, **values):
        Character.objects.filter(pk=self.captain.pk).update(**values)
        self.set_campaign()

    def start_procedure(self, kind, dice, access=None, roller="", job_id=None, **terms):
        attempt = RollAttempt(roller, dice.split("/") if dice else ())
        procedures.start_procedure(
            access or self.gm,
            kind=kind,
            job_id=job_id,
            question_number=self.question_number,
            attempt=attempt,
            terms=terms,
        )

    def roll_dice(self, dice, access=None, roller=""):
        procedures.roll_dice(
            access or self.player,
            question_number=self.question_number,
            attempt=RollAttempt(roller, dice.split("/")),
        )

    def reroll_dice(self, dice, access=None):
        reroll = Reroll(
            free=dice.startswith("free:"), typed_faces=dice.removeprefix("free:").split("/")
        )
        procedures.amend_roll(
            access or self.player, question_number=self.question_number, amendment=reroll
        )

    def keep_result(self):
        """Keep the pending result, if any."""
        procedure = self.state.procedure
        if procedure and procedure.progress.roll:
            procedures.keep_result(self.gm, question_number=self.question_number)

    def play_month_end(self, test, conditions="3/4"):
        self.start_procedure("month_end", conditions)
        self.roll_dice(test)
        self.keep_result()

    def pass_hours(self, hours):
        """Subtract `hours` from the timestamps of every event and night."""
        offset = timedelta(hours=hours)
        self.events.update(at=F("at") - offset)
        Night.objects.filter(crew__campaign=self.campaign_id).update(
            began_at=F("began_at") - offset, last_at=F("last_at") - offset
        )
        self.set_campaign()

    def get_world(self, name):
        return World.objects.get(campaign=self.campaign_id, name=name)

    def fly_to(self, to, days=None):
        voyages.fly_ship(self.gm, world_id=self.get_world(to).pk, days=days)

    def write_job(self, to="Osiris", offer_now=True, **values):
        values = {"title": "Pumps", "quantity": 40, "rate": None, **values}
        values["destination"] = to and self.get_world(to)
        prepared_jobs.save_job(self.gm, values=values, offer_now=offer_now)
        return Job.objects.latest("pk").pk

    def accept_job(self, **values):
        job_id = self.write_job(**values)
        jobs.accept_offer(self.player, job_id=job_id)
        return job_id

    @property
    def entries(self):
        return LedgerEntry.objects.filter(crew=self.crew_id).order_by("pk")

    def build_url(self, name, *args):
        return reverse(name, args=[self.crew_id, *args])

    def create_client(self, access):
        client = Client(headers={"host": "localhost"})
        client.force_login(access.member.user, "django.contrib.auth.backends.ModelBackend")
        return client

    def get_html(self, access, name, *args, **query):
        response = self.create_client(access).get(self.build_url(name, *args), query)
        assert response.status_code == 200
        return response.text

    def get_text(self, access, name, *args, **query):
        return strip_markup(self.get_html(access, name, *args, **query))

    def post(self, access, name, /, *args, **data):
        return self.create_client(access).post(self.build_url(name, *args), data)


def strip_markup(page):
    """Return the text of the HTML `page`, with whitespace collapsed."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def dump_database():
    """Return every row of the app's models, for comparison before and after a request."""
    return {
        model.__name__: list(model._base_manager.order_by("pk").values())
        for model in apps.get_app_config("campaigns").get_models()
    }


def dump_game_state():
    """Return the journaled values and balances of every journaled row."""
    return {
        (model.__name__, row.pk): row.get_journaled_values()
        | {name: getattr(row, name, 0) for name in ("cash", "purse")}
        for model in apps.get_app_config("campaigns").get_models()
        if issubclass(model, JournaledModel)
        for row in model.objects.all()
    }
