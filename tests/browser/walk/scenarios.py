"""Game states that together render every form.

A builder takes a new `Game` whose GM is the host, and returns the user to sign in and the paths
to crawl from. It may set `game.session_data` to add values to that user's session.
"""

from django.urls import reverse

from campaigns.actions import (
    accounts,
    business,
    calls,
    campaigns,
    cash,
    characters,
    contacts,
    crews,
    damage,
    discord,
    free_rolls,
    members,
    nights,
    purses,
    secrets,
    sheets,
    ships,
    support_rolls,
    table_links,
    undo,
    voyages,
    walls,
)
from campaigns.discord import address
from campaigns.http.session_drafts import DRAFT_SESSION_KEY
from campaigns.journal.access import CrewAccess
from campaigns.models import Contact, Ship
from campaigns.procedures.runner import RollAttempt
from rules.dice import Check, Die
from tests import fake_discord
from tests.factories import UserFactory

SCENARIO_BUILDERS = []


def register_scenario(builder):
    SCENARIO_BUILDERS.append(builder)
    return builder


def start_at_bridge(game, access=None):
    return (access or game.gm).member.user, [game.build_url("bridge")]


@register_scenario
def build_in_port(game):
    """Creates a due job, a salvage job, an offer, and one editable row of each model."""
    # The first two players have no character, so either can be assigned one.
    game.add_member()
    game.player = game.add_member()
    game.set_captain(player=game.player.member)
    cash.book_entry(game.gm, kind="reward", amount=5000)
    business.take_loan(game.gm, lender="legitimate", name="Bank")
    game.accept_job(quantity=10, client="Widow Tarn")
    contact_id = Contact.objects.latest("pk").pk
    contacts.record_favour(game.gm, contact_id=contact_id, crew_owes=True, what="Bail")
    for character in game.state.characters:
        purses.book_purse_entry(game.gm, character_id=character.pk, amount=500)
    nights.add_paragraph(game.gm, number=1, text="We ran.")
    table_links.pin_link(game.gm, title="Slang", address="https://example.com/slang")
    walls.open_wall(game.gm)
    game.accept_job(title="Valves", client="Deacon Rusk", quantity=5, to="Ariel")
    game.accept_job(kind="salvage", title="A wreck", quantity=1, rate=500)
    game.fly_to("Osiris")
    game.write_job(title="Unseen", to="Boros", offer_now=False)
    game.write_job(title="Tea", to="Boros", quantity=10)
    secrets.write_note(game.gm, text="The pumps are stolen.")
    characters.give_benny(game.gm, character_id=game.captain.pk)
    UserFactory()
    notice = Check("Notice", Die(6))
    free_rolls.roll_trait(game.gm, check=notice, secret=True)
    free_rolls.roll_trait(game.gm, check=notice, character_id=game.captain.pk)
    return start_at_bridge(game)


@register_scenario
def build_accepted_job(game):
    game.accept_job()
    return start_at_bridge(game, game.player)


@register_scenario
def build_undone_action(game):
    members.create_invite(game.gm)
    cash.book_entry(game.gm, kind="reward", amount=50)
    undo.undo_action(game.gm)
    return start_at_bridge(game)


@register_scenario
def build_open_prompt(game):
    game.start_procedure("month_end", "3/4")
    return start_at_bridge(game, game.player)


@register_scenario
def build_pending_roll(game):
    game.set_captain(edges=["Business Administrator"])
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    return start_at_bridge(game)


@register_scenario
def build_loss_prompt(game):
    business.take_loan(game.gm, lender="nefarious")
    game.play_month_end("2/3")
    return start_at_bridge(game)


@register_scenario
def build_bankrupt_crew(game):
    while not game.crew.is_bankrupt:
        game.play_month_end("2/3")
    return start_at_bridge(game)


@register_scenario
def build_patrol_search(game):
    game.accept_job(smuggled=True)
    ships.call_patrol(game.gm)
    return start_at_bridge(game)


def request_support(game):
    calls.call_for_roll(game.gm, character_ids=[game.captain.pk], trait="Persuasion")
    (call,) = game.state.calls
    calls.answer_call(game.player, call_id=call.pk, attempt=RollAttempt("", ()), purpose="help")
    return f"call-{call.pk}"


@register_scenario
def build_called_roll(game):
    request_support(game)
    return start_at_bridge(game)


@register_scenario
def build_support_roll(game):
    character = game.state.characters[1]
    roll = request_support(game)
    support_rolls.roll_support(
        game.gm, roll=roll, character_id=character.pk, trait="persuasion", typed=["2", "2"]
    )
    return start_at_bridge(game)


@register_scenario
def build_sheet_with_edge(game):
    sheets.add_edge(game.player, character_id=game.captain.pk, name="Streetwise")
    return start_at_bridge(game, game.player)


@register_scenario
def build_paste_preview(game):
    game.session_data = {
        DRAFT_SESSION_KEY: {str(game.captain.pk): "Skills: Notice d8\nEdges: Elan"}
    }
    return game.player.member.user, [game.build_url("paste_preview", game.captain.pk)]


@register_scenario
def build_two_offers(game):
    game.write_job()
    game.write_job(title="Tea", to="Boros", quantity=10)
    return start_at_bridge(game, game.player)


@register_scenario
def build_voyage(game):
    """Starts a voyage with damage to repair and bobble-heads to dump."""
    Ship.objects.filter(pk=game.state.ship.pk).update(bobble_heads=True)
    voyages.depart_port(game.gm, world_id=game.get_world("Osiris").pk, days=14)
    damage.record_damage(game.gm, grade="minor")
    return start_at_bridge(game)


@register_scenario
def build_selected_world(game):
    voyages.depart_port(game.gm, world_id=game.get_world("Osiris").pk)
    return game.gm.member.user, [f"{game.build_url('fly')}?world={game.get_world('Boros').pk}"]


@register_scenario
def build_cash_economy(game):
    campaigns.change_settings(game.gm, values={"economy": "cash"})
    return start_at_bridge(game)


@register_scenario
def build_three_crews(game):
    campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Skiff", "Reed"))
    retired_crew = campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Hulk", "Moss"))
    crews.retire_crew(CrewAccess(game.gm.member, retired_crew.pk), to=game.crew_id)
    return start_at_bridge(game)


@register_scenario
def build_restored_campaign(game):
    game.set_campaign(renewal_cause="restore")
    return start_at_bridge(game)


@register_scenario
def build_archived_campaign(game):
    campaigns.set_archived(game.gm, archived=True)
    return start_at_bridge(game)


@register_scenario
def build_anonymous_user(game):
    return None, [
        reverse("sign_in"),
        reverse("set_up", args=[accounts.issue_link(None)]),
        reverse("join", args=[members.create_invite(game.gm).token]),
        reverse("set_password", args=[accounts.issue_link(game.player.member.user)]),
    ]


@register_scenario
def build_discord_webhook(game):
    cash.book_entry(game.gm, kind="reward", amount=50)
    discord.connect_webhook(game.gm, address=address.parse_webhook_url(fake_discord.WEBHOOK_URL))
    return start_at_bridge(game)
