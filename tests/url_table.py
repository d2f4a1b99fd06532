"""Enumerates the URLconf, so that a new URL is tested without being listed."""

import re

from django.urls import URLResolver, get_resolver, reverse

from campaigns.actions import (
    business,
    calls,
    cash,
    contacts,
    damage,
    free_rolls,
    members,
    nights,
    secrets,
    table_links,
)
from campaigns.models import Contact, Favour, Paragraph, TableLink
from rules.dice import Check, Die


def iterate_url_names(patterns=None, prefix="", namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            inner_namespace = f"{entry.namespace}:" if entry.namespace else namespace
            yield from iterate_url_names(entry.url_patterns, route, inner_namespace)
        elif entry.name:
            yield namespace + entry.name, re.findall(r"<(?:\w+:)?(\w+)>", route)
        else:
            assert namespace == "admin:", f"{route} needs a name, to be tested"


def build_paths(game):
    """Return a path for every URL name, creating the rows of `game` that the paths refer to."""
    values = {
        "crew_id": game.crew_id,
        "character_id": game.state.characters[1].pk,
        "member_id": game.player.member.pk,
        "user_id": game.player.member.user_id,
        "invite_id": members.create_invite(game.gm).pk,
        "job_id": game.accept_job(),
        "world_id": game.crew.world_id,
        "search": "network",
        "dealing": "haggle_price",
        "revision": 1,
        "key": "upgrade",
        "token": "not-a-real-token",
    }
    calls.call_for_roll(game.gm, character_ids=[game.captain.pk], trait="Notice")
    values["call_id"] = game.state.calls[0].pk
    damage.record_damage(game.gm, grade="minor")
    values["damage_id"] = game.state.damage[0].pk
    secrets.write_note(game.gm, text="A note")
    cash.book_entry(game.gm, kind="reward", amount=5)
    business.take_loan(game.gm, lender="legitimate", name="Bank")
    values["contact_id"] = contact_id = Contact.objects.latest("pk").pk
    contacts.record_favour(game.gm, contact_id=contact_id, crew_owes=True, what="Patience")
    values["favour_id"] = Favour.objects.latest("pk").pk
    free_rolls.roll_trait(game.gm, check=Check("Notice", Die(6)))
    values |= {"note_id": game.crew.notes.latest("pk").pk, "campaign_id": game.campaign_id}
    nights.add_paragraph(game.player, number=1, text="A paragraph")
    table_links.pin_link(game.gm, title="Slang", address="https://example.com/slang")
    values |= {"number": 1, "paragraph_id": Paragraph.objects.latest("pk").pk}
    values["link_id"] = TableLink.objects.latest("pk").pk
    values["app_label"] = "campaigns"
    object_ids = {
        "crew": game.crew_id,
        "ship": game.state.ship.pk,
        "character": values["character_id"],
        "loan": game.state.loans[0].pk,
        "world": values["world_id"],
        "job": values["job_id"],
        "cargolot": game.accept_job(kind="doses", to=None),
        "event": game.events.first().pk,
        "roll": game.events.filter(topic="roll").last().pk,
        "ledgerentry": game.entries.last().pk,
    }
    prepared_job_values = {"job_id": game.write_job(offer_now=False, title="Unseen")}
    paths = {}
    for name, parameters in iterate_url_names():
        arguments = (
            values | prepared_job_values if name in ("rewrite_job", "offer", "discard") else values
        )
        if "object_id" in parameters:
            arguments = {"object_id": object_ids[name.split("_")[1]]}
        paths[name] = reverse(
            name, kwargs={parameter: arguments[parameter] for parameter in parameters}
        )
    return paths
