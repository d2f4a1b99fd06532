"""Constants and helper functions shared by several test modules in this package."""

import html
import re

from django.test import Client
from django.urls import reverse

from campaigns.actions import accounts, calls, cash, free_rolls, jobs, members, voyages
from campaigns.forms.trade import TermsForm
from campaigns.models import Contact, Job, Membership, Night, User
from rules.dice import Check, Die, Modifier
from tests.campaign_summary import FORMATS_DIRECTORY
from tests.game import dump_database

NEW_PASSWORD = "a whole new one"
VERSION_1_PATH = FORMATS_DIRECTORY / "campaign-1.json"
STRIKE_SMOKE = "off:situation:-4:Smoke"
SECRET_MARKER = "XYZZY"
STAT_BLOCK = "Skills: Notice d8, Repair d6+2\nEdges: Elan, Alertness\nHindrances: Ugly"
JOB_RELATIONS = ("crew__campaign", "origin", "destination", "waits_at")


def get_sign_in_status(name, password):
    return (
        create_anonymous_client()
        .post(reverse("sign_in"), {"username": name, "password": password})
        .status_code
    )


def find_password_link(text):
    return re.search(r"/link/password/[\w-]+/", text)[0]


def issue_password_link(game, member):
    return (
        game.create_client(game.gm).post(game.build_url("member_link", member.pk), follow=True).text
    )


def build_change_url(row):
    return reverse(f"admin:campaigns_{row._meta.model_name}_change", args=[row.pk])


def get_initial_form_data(client, row):
    """Return the POST data of the unmodified admin form for `row`."""
    form = client.get(build_change_url(row)).context["adminform"].form
    values = {field.name: field.value() for field in form}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def post_admin_correction(game, row, /, **values):
    client = game.create_client(game.gm)
    return client.post(
        build_change_url(row), get_initial_form_data(client, row) | {"reason": "A slip", **values}
    )


def get_contacts_by_name():
    return {
        contact.name: contact for contact in Contact.objects.select_related("world").order_by("pk")
    }


def get_member_crew_id(access):
    return Membership.objects.get(pk=access.member.pk).crew_id


def get_statuses(links):
    return [create_anonymous_client().get(link).status_code for link in links]


def book_reward(game, why="Pay"):
    cash.book_entry(game.gm, kind="reward", amount=5, why=why)


def roll_notice_check(access, **options):
    free_rolls.roll_trait(access, check=Check("Notice", Die(6)), **options)


def get_night_spans(crew_id):
    crew_nights = Night.objects.filter(crew=crew_id).order_by("number")
    return list(crew_nights.values_list("number", "first_revision", "last_revision"))


def find_percentages(page):
    return re.findall(r">\s*(\d+)%", page)


def get_pending_roll(game):
    return game.state.procedure.progress.roll


def post_networking(game, access, **form):
    return game.post(access, "find_work", "network", question=game.question_number, **form)


def create_anonymous_client():
    return Client(headers={"host": "localhost"})


def create_join_link(game, **options):
    return reverse("join", args=[members.create_invite(game.gm, **options).token])


def get_purse_balances(game):
    return [character.purse for character in game.state.characters]


def roll_for_captain(game, dice, label="Notice", **options):
    check = Check(label, Die(6))
    free_rolls.roll_trait(
        game.gm, check=check, character_id=game.captain.pk, typed=dice.split("/"), **options
    )


def get_recap_messages(game, **query):
    page = game.get_html(game.gm, "recap", **query)
    return [html.unescape(text) for text in re.findall(r'data-copy-text="([^"]*)"', page)]


def get_last_roll(game):
    return game.events.last().parsed_detail.roll


def roll_skill(game, skill, access=None, **data):
    data = {"character": game.captain.pk, "skill": skill, "dice": [3, 2], **data}
    return game.post(access or game.player, "skill_roll", **data)


def assert_rejected_without_changes(send_request):
    before = dump_database()
    assert send_request().status_code == 422
    # Signing in the test client updates `last_login`.
    assert dump_database() | {"User": []} == before | {"User": []}


def reassign_account_name(game, original):
    """Rename the account of `original`, and return a new player who has its old name."""
    user = User.objects.get(pk=original.member.user_id)
    old_name = user.name
    accounts.change_account(user, name="Renamed")
    return game.add_member(user__name=old_name)


def count_search_results(game, name, query, access=None):
    return len(
        re.findall(r'id="(?:entry|event)-\d', game.get_html(access or game.player, name, q=query))
    )


def post_sheet_edit(game, name, /, access=None, **data):
    return game.post(access or game.player, name, game.captain.pk, **data)


def get_logged_lines(game):
    return list(game.events.last().parsed_detail.lines)


def call_captain_roll(game, trait, *modifier):
    calls.call_for_roll(
        game.gm,
        character_ids=[game.captain.pk],
        trait=trait,
        modifier=Modifier(*modifier, "situation") if modifier else None,
    )


def get_last_modifiers(game):
    return [str(modifier) for modifier in game.events.last().parsed_detail.roll.check.modifiers]


def build_form_data(form, **edits):
    """Return the POST data of `form` with only `edits` changed."""
    initial_values = {field.name: "" if field.value() is None else field.value() for field in form}
    return (
        {f"initial-{name}": value for name, value in initial_values.items()}
        | initial_values
        | edits
    )


def post_terms(game, access, job_id, **edits):
    job = Job.objects.select_related(*JOB_RELATIONS).get(pk=job_id)
    form = TermsForm(None, job, game.state.worlds, jobs.list_editable_terms(job, gm=access.is_gm))
    return game.post(access, "job", job_id, **build_form_data(form, **edits))


def roll_freight_offer(game):
    game.start_procedure("network", "5/2")
    game.keep_result()
    game.start_procedure("roll_job", "3/4")
    game.roll_dice("5")
    return game.state.offers[0]


def depart_for_world(game, to="Boros", days=14):
    voyages.depart_port(game.player, world_id=game.get_world(to).pk, days=days)
