import json
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from campaigns.actions import characters, undo
from campaigns.models import Character, Event
from campaigns.upgrades import database
from campaigns.upgrades.rows import Upgrade


def test_migration_rewrites_every_batch_including_undo_records(game, monkeypatch):
    def rename_column(row):
        if "mechanics" in row:
            row["repair"] = row.pop("mechanics")

    for die in ("d6", "d8", "d10"):
        characters.edit_character(game.gm, character_id=game.captain.pk, values={"repair": die})
    for event in game.events:
        old_changes = json.dumps(event.changes).replace("repair", "mechanics")
        Event.objects.filter(pk=event.pk).update(changes=json.loads(old_changes))
    monkeypatch.setattr(database, "BATCH_SIZE", 2)
    upgrade = Upgrade(
        added_columns={"character": {"bennies": 9}}, column_rewrites={"character": rename_column}
    )
    database.upgrade_rows(upgrade, apps, SimpleNamespace(connection=connection))
    assert [character.bennies for character in Character.objects.all()] == [9, 9]
    for die in ("d8", "d6", "d4-2"):
        undo.undo_action(game.gm)
        assert game.captain.repair == die
