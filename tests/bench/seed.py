"""Builds the seed named by argv[1] through the actions, and prints JSON. Runs as a subprocess."""

import json
import sys
from itertools import cycle, islice

import django

django.setup()

from django.db import connection  # noqa: E402

from campaigns.actions import secrets, sheets  # noqa: E402
from campaigns.campaign_file import exporter  # noqa: E402
from campaigns.journal import invariants  # noqa: E402
from campaigns.models.base import MAX_NOTE_LENGTH  # noqa: E402
from firefly.storage import schema  # noqa: E402
from rules.edges import PRESETS  # noqa: E402
from tests.autoplay import RandomPlayer  # noqa: E402
from tests.game import Game  # noqa: E402


def add_edges(game):
    """Add three Edges to each character, cycling through the presets."""
    presets = cycle(name for name, edge in PRESETS.items() if not edge.replaces)
    for character in game.state.characters:
        for name in islice(presets, 3):
            sheets.add_edge(game.gm, character_id=character.pk, name=name)


def export_played_campaign():
    game = Game(hands=("Sparrow", "Gasket", "Abacus", "Thistle"))
    add_edges(game)
    player = RandomPlayer(game.gm, seed=11)
    while (
        game.events.count() < 1000
        or game.state.procedure
        or game.crew.under_search
        or game.crew.bound_for
        or game.crew.is_bankrupt
    ):
        player.take_action()
    exporter.write_campaign(game.campaign_id, sys.stdout.buffer)


def export_crew(fraction=1):
    """Export a crew at `fraction` of the limits on characters, open jobs and notes."""
    hand_count = int(invariants.MAX_CHARACTER_COUNT * fraction) - 1
    game = Game(hands=[f"Hand {number}" for number in range(hand_count)])
    add_edges(game)
    worlds = cycle(world.name for world in game.state.reachable_worlds)
    jobs = [
        game.accept_job(quantity=1, commission=10, to=next(worlds))
        for _ in range(int(invariants.MAX_OPEN_JOB_COUNT * fraction))
    ]
    for job in islice(cycle(jobs), int(invariants.MAX_NOTE_COUNT * fraction)):
        secrets.write_note(game.gm, job_id=job, text="n" * MAX_NOTE_LENGTH)
    exporter.write_campaign(game.campaign_id, sys.stdout.buffer)


def create_tables():
    """Print each table's bridge path and the cookies of its six members."""
    tables = []
    for _ in range(100):
        game = Game(hands=("Sparrow", "Gasket", "Abacus", "Thistle"))
        add_edges(game)
        player = RandomPlayer(game.gm, seed=game.crew_id)
        while game.events.count() < 35:
            player.take_action()
        accesses = [game.gm, game.player, *(game.add_member() for _ in range(4))]
        name = django.conf.settings.SESSION_COOKIE_NAME
        csrf_cookie = {django.conf.settings.CSRF_COOKIE_NAME: "b" * 32}
        cookie_jars = [
            csrf_cookie | {name: game.create_client(access).cookies[name].value}
            for access in accesses
        ]
        tables.append((game.build_url("bridge"), cookie_jars))
    print(json.dumps(tables))


SEEDS = {
    "played_campaign": export_played_campaign,
    "full_crew": export_crew,
    "tenth_crew": lambda: export_crew(0.1),
    "tables": create_tables,
}

if __name__ == "__main__":
    # The default hasher would take minutes for 600 passwords that are never used.
    django.conf.settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    schema.apply_migrations(connection)
    SEEDS[sys.argv[1]]()
