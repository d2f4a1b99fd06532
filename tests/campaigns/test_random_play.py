from itertools import accumulate

import pytest

from campaigns.actions import undo
from campaigns.models import Character, PurseEntry
from campaigns.queries import history
from tests.autoplay import RandomPlayer
from tests.game import dump_game_state


@pytest.mark.parametrize("seed", range(6))
def test_invariants_hold_and_undoing_everything_restores_initial_state(game, seed):
    initial_state, player = dump_game_state(), RandomPlayer(game.gm, seed)
    for turn in range(120):
        player.take_action()
        state, entries = game.state, list(game.entries)
        assert state.crew.cash == sum(entry.amount for entry in entries)
        assert [entry.balance for entry in entries] == [
            *accumulate(entry.amount for entry in entries)
        ]
        assert sum(job.tons for job in state.jobs_aboard) <= 100
        purse_entries = list(PurseEntry.objects.order_by("pk"))
        for character in Character.objects.all():
            amounts = [
                entry.amount for entry in purse_entries if entry.character_id == character.pk
            ]
            assert character.purse == sum(amounts)
            assert [
                entry.balance for entry in purse_entries if entry.character_id == character.pk
            ] == [*accumulate(amounts)]
        transfer_kinds = ("shares", "gift", "chipped_in")
        assert (
            sum(
                entry.amount for entry in (*purse_entries, *entries) if entry.kind in transfer_kinds
            )
            == 0
        )
        if turn % 4 == 0:
            game.get_html(game.player, "bridge")
    assert dump_game_state() != initial_state
    while history.get_next_undo(game.campaign_id, game.crew_id):
        undo.undo_action(game.gm)
    assert dump_game_state() == initial_state
    assert game.state.procedure is None


def test_random_play_covers_voyages_and_damage(game):
    player = RandomPlayer(game.gm, 0)
    for _ in range(500):
        player.take_action()
    log = " ".join(event.text for event in game.events)
    assert [
        phrase for phrase in (" lands at ", "in the black", "takes damage") if phrase not in log
    ] == []
    while history.get_next_undo(game.campaign_id, game.crew_id):
        undo.undo_action(game.gm)
    assert (game.crew.port.name, game.crew.day, game.state.damage) == ("Persephone", 1, [])
