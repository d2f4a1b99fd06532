import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.actions import (
    business,
    campaigns,
    cash,
    characters,
    free_rolls,
    jobs,
    members,
    prepared_jobs,
    secrets,
    undo,
    worlds,
)
from campaigns.models import PurseEntry
from campaigns.procedures.amendments import Reroll
from campaigns.queries.secrets import get_prepared_jobs
from rules.dice import Check, Die
from tests.autoplay import RandomPlayer
from tests.campaigns.helpers import depart_for_world, get_purse_balances
from tests.game import dump_database, dump_game_state
from tests.html_forms import parse_form_data
from tests.rejections import raises_rejection


def roll_notice(game):
    free_rolls.roll_from_sheet(
        game.player, character_id=game.captain.pk, trait="notice", die=Die(6), typed=["2", "3"]
    )


def test_undo_refunds_bennies_by_delta(pending_game):
    game, captain = pending_game, pending_game.captain.pk
    game.reroll_dice("5/1")
    game.keep_result()
    free_rolls.roll_trait(
        game.player, check=Check("Notice", Die(6)), character_id=captain, typed="21"
    )
    free_rolls.amend_free_roll(
        game.player, revision=game.events.last().revision, amendment=Reroll(typed_faces="41")
    )
    undo.undo_action(game.gm)
    assert (game.captain.bennies, game.crew.month) == (2, 1)


def test_cancel_preserves_benny_given_during_procedure(pending_game):
    pending_game.reroll_dice("1/2")
    characters.give_benny(pending_game.gm, character_id=pending_game.captain.pk)
    undo.cancel_procedure(pending_game.gm, question_number=pending_game.question_number)
    assert (pending_game.captain.bennies, pending_game.state.procedure) == (4, None)


def test_duplicate_undo_request_undoes_one_action(game):
    game.play_month_end("5/1")
    game.play_month_end("5/1")
    revision = game.events.last().revision
    statuses = [game.post(game.gm, "undo", revision=revision).status_code for _ in range(2)]
    assert (statuses, game.crew.month) == ([302, 422], 2)


def test_undo_cannot_remove_claimed_character(game):
    character = characters.add_character(game.gm, values={"name": "Parson"})
    characters.claim_character(game.player, character_id=character.pk)
    with raises_rejection("character_in_use", "Parson"):
        undo.undo_action(game.gm)


def test_undoing_share_without_purse_entries_leaves_purses_unchanged(game):
    cash.pay_shares(game.gm, amount=90, parts={game.captain.pk: 1})
    PurseEntry.objects.all().delete()
    game.set_captain(purse=0)
    undo.undo_action(game.gm)
    assert (game.crew.cash, get_purse_balances(game)) == (0, [0, 0])


def test_undo_skips_prepared_jobs(game):
    game.accept_job()
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.player)
    job_id = game.write_job(to="Boros", title="Kept", offer_now=False)
    prepared_jobs.save_job(game.gm, job_id=job_id, values={"title": "Edited"})
    prepared_jobs.discard_job(game.gm, job_id=game.write_job(to="Boros", offer_now=False))
    undo.undo_action(game.gm)
    assert (game.crew.cash, len(game.state.jobs_aboard)) == (0, 1)
    assert [job.title for job in get_prepared_jobs(game.crew_id)] == ["Edited"]


def test_undoing_setting_applies_same_guards_as_changing_it(game):
    game.set_campaign(economy="cash")
    campaigns.change_settings(game.gm, values={"economy": "both"})
    game.start_procedure("month_end", "3/4")
    with raises_rejection("procedure_in_progress"):
        undo.undo_action(game.gm, campaign_wide=True)
    undo.cancel_procedure(game.gm, question_number=game.question_number)
    undo.undo_action(game.gm, campaign_wide=True)
    assert game.state.campaign.economy == "cash"


def test_world_is_undoable_only_without_open_references(game):
    worlds.save_world(game.gm, values={"name": "Tin Cup"})
    with raises_rejection("world_name_taken", "TIN CUP"):
        worlds.save_world(game.gm, values={"name": "TIN CUP"})
    job = game.write_job(to="Tin Cup", offer_now=False)
    with raises_rejection("world_has_job", "Pumps", "Tin Cup"):
        undo.undo_action(game.gm, campaign_wide=True)
    prepared_jobs.discard_job(game.gm, job_id=job)
    game.fly_to("Tin Cup")
    with raises_rejection("world_has_ship", "Tin Cup"):
        undo.undo_action(game.gm, campaign_wide=True)
    game.fly_to("Ariel")
    undo.undo_action(game.gm, campaign_wide=True)
    assert len(game.state.worlds) == 40


@pytest.mark.parametrize("reference", ["a flight", "a declined job"])
def test_undo_restores_undone_world_that_it_references(game, reference):
    worlds.save_world(game.gm, values={"name": "Tin Cup"})
    if reference == "a flight":
        game.fly_to("Tin Cup"), game.fly_to("Ariel")
    else:
        jobs.decline_offer(game.gm, job_id=game.write_job(to="Tin Cup"))
    undo.undo_action(game.gm, campaign_wide=True)
    undo.undo_action(game.gm)
    assert game.get_world("Tin Cup") in game.state.worlds
    undo.redo_action(game.gm)
    assert (game.crew.world.name == "Tin Cup", game.state.jobs) == (False, [])


def test_undoing_world_reads_only_its_own_events(game):
    worlds.save_world(game.gm, values={"name": "Tin Cup"})
    with CaptureQueriesContext(connection) as queries:
        undo.undo_action(game.gm, campaign_wide=True)
    reads = [query["sql"] for query in queries if 'FROM "campaigns_event"' in query["sql"]]
    assert [sql for sql in reads if '"action" = ' not in sql and "LIMIT" not in sql] == []


def test_undo_record_with_unknown_field_raises(game):
    business.spend_steps(game.gm, spend_key="astrogation")
    record = [{"model": "crew", "id": game.crew_id, "fields": {"business_die": ["d6", "d4"]}}]
    game.events.filter(topic="spend").update(changes=record)
    before = dump_database()
    with pytest.raises(LookupError, match="business_die"):
        undo.undo_action(game.gm)
    assert dump_database() == before


def test_redo_restores_month_end_with_its_dice(game):
    game.set_captain(edges=["Business Administrator"])
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3"), game.reroll_dice("6+3/1"), game.keep_result()
    expected_state = dump_game_state()
    undo.undo_action(game.gm)
    assert "Redo" in game.get_html(game.gm, "bridge")
    assert "Redo" not in game.get_html(game.player, "bridge")
    revision = game.events.last().revision
    assert [game.post(game.gm, "redo", revision=revision).status_code for _ in "12"] == [302, 422]
    assert (dump_game_state(), game.crew.die, game.captain.bennies) == (expected_state, "d8", 2)
    assert not game.events.filter(topic="month").exclude(undone_by=None)


def test_redo_resumes_cancelled_procedure(game):
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    undo.cancel_procedure(game.gm, question_number=game.question_number)
    undo.redo_action(game.gm)
    game.keep_result()
    assert (game.crew.die, game.crew.month) == ("d4", 2)


def test_new_undoable_action_supersedes_redo(game):
    cash.book_entry(game.gm, kind="reward", amount=5)
    undo.undo_action(game.gm)
    cash.book_entry(game.gm, kind="reward", amount=7)
    undo.undo_action(game.gm)
    undo.redo_action(game.gm)
    with raises_rejection("redo_superseded"):
        undo.redo_action(game.gm)
    assert game.crew.cash == 7


@pytest.mark.parametrize(
    "interleave",
    [
        lambda game: [roll_notice(game) for _ in range(25)],
        lambda game: game.write_job(offer_now=False),
        lambda game: secrets.write_note(game.gm, text="Hush"),
        lambda game: members.create_invite(game.gm),
        lambda game: characters.add_character(game.player, values={"name": "Kit"}),
        lambda game: worlds.save_world(game.gm, values={"name": "Tin Cup"}),
    ],
)
def test_redo_stays_available_after_actions_that_undo_skips(game, interleave):
    cash.book_entry(game.gm, kind="reward", amount=5)
    undo.undo_action(game.gm)
    interleave(game)
    assert "Redo Reward, +5p." in game.get_text(game.gm, "bridge")
    undo.redo_action(game.gm)
    assert game.crew.cash == 5


@pytest.mark.parametrize("bennies", [1, 2])
def test_redo_requires_its_benny(game, bennies):
    game.set_captain(edges=["Business Administrator"], bennies=bennies)
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3"), game.reroll_dice("6+3/1"), game.keep_result()
    undo.undo_action(game.gm)
    roll_notice(game)
    reroll = Reroll(typed_faces=["5", "1"])
    free_rolls.amend_free_roll(game.player, revision=game.events.last().revision, amendment=reroll)
    if bennies == 1:
        with raises_rejection("redo_benny_spent", "Flint"):
            undo.redo_action(game.gm)
    else:
        undo.redo_action(game.gm)
    assert (game.crew.month, game.captain.bennies) == (bennies, 0)


def test_redo_of_offer_is_rejected_after_job_edit(game):
    job_id = game.write_job()
    undo.undo_action(game.gm)
    prepared_jobs.save_job(game.gm, job_id=job_id, values={"rate": 99})
    with raises_rejection("redo_dependency_changed", "Prepared: Pumps"):
        undo.redo_action(game.gm)


def test_redo_of_procedure_is_rejected_after_setting_change(game):
    game.start_procedure("month_end", "3/4")
    undo.cancel_procedure(game.gm, question_number=game.question_number)
    campaigns.change_settings(game.gm, values={"economy": "cash"})
    with raises_rejection("redo_dependency_changed", "The campaign's settings change"):
        undo.redo_action(game.gm)


def test_redo_of_setting_stays_available_after_play(game):
    campaigns.change_settings(game.gm, values={"weeks_within": 5})
    undo.undo_action(game.gm, campaign_wide=True)
    cash.book_entry(game.gm, kind="reward", amount=5)
    form = parse_form_data(
        game.get_html(game.gm, "settings"), game.build_url("redo").replace("/", "-")
    )
    game.post(game.gm, "redo", **form)
    assert game.state.campaign.weeks_within == 5


def test_redo_has_no_depth_limit(game):
    for _ in range(60):
        cash.book_entry(game.gm, kind="reward", amount=1)
    for step in (undo.undo_action, undo.redo_action):
        for _ in range(60):
            step(game.gm)
    assert game.crew.cash == 60


@pytest.mark.parametrize("seed", range(3))
def test_redoing_every_undo_restores_random_play(game, seed):
    player = RandomPlayer(game.gm, seed)
    for _ in range(50):
        player.take_action()
    expected_state, procedure = dump_game_state(), game.state.procedure
    for _ in range(12):
        undo.undo_action(game.gm)
    assert dump_game_state() != expected_state
    for _ in range(12):
        undo.redo_action(game.gm)
    assert (dump_game_state(), game.state.procedure) == (expected_state, procedure)
    assert game.crew.cash == sum(entry.amount for entry in game.entries)


def test_undoing_offer_returns_job_to_prepared(game):
    game.write_job(title="Written")
    undo.undo_action(game.gm)
    assert ([job.title for job in get_prepared_jobs(game.crew_id)], game.state.offers) == (
        ["Written"],
        [],
    )


def test_redo_button_names_action_and_appears_only_in_its_scope(game):
    cash.book_entry(game.gm, kind="reward", amount=5)
    undo.undo_action(game.gm)
    assert "Redo Reward, +5p." in game.get_text(game.gm, "bridge")
    assert game.build_url("redo") not in game.get_html(game.gm, "settings")


def test_voyage_destination_cannot_be_undone(game):
    worlds.save_world(game.gm, values={"name": "Tin Cup"})
    depart_for_world(game, "Tin Cup")
    with raises_rejection("world_has_ship", "Tin Cup"):
        undo.undo_action(game.gm, campaign_wide=True)
