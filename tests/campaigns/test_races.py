"""Race conditions: one thread and database connection per action, started by a barrier."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial

import pytest
from django.db import connection
from django.urls import reverse

from campaigns.actions import (
    accounts,
    business,
    cash,
    free_rolls,
    jobs,
    procedures,
    purses,
    support_rolls,
    voyages,
)
from campaigns.models import Campaign
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.runner import RollAttempt
from rules.dice import Check, Die
from rules.errors import ActionRejectedError
from tests.campaigns.helpers import create_anonymous_client, create_join_link
from tests.factories import PASSWORD, CharacterFactory

pytestmark = pytest.mark.django_db(transaction=True)


def run_concurrently(*actions):
    """Return the count of `actions` that were not rejected."""
    barrier = threading.Barrier(len(actions))

    def run_action(action):
        barrier.wait()
        try:
            action()
        except ActionRejectedError:
            return 0
        finally:
            connection.close()
        return 1

    with ThreadPoolExecutor(len(actions)) as pool:
        return sum(pool.map(run_action, actions))


def post_concurrently(client, url, form, request_count=3):
    """POST `form` concurrently with one session and key. Return (response, client) pairs."""
    responses = []

    def send_duplicate():
        duplicate_client = create_anonymous_client()
        duplicate_client.cookies = deepcopy(client.cookies)
        responses.append((duplicate_client.post(url, form | {"key": "tap"}), duplicate_client))

    run_concurrently(*[send_duplicate] * request_count)
    assert len({(response.status_code, response.get("Location")) for response, _ in responses}) == 1
    return responses


def test_concurrent_roll_requests_make_one_roll(game):
    business.spend_steps(game.gm, spend_key="cargo_hold")
    game.start_procedure("month_end", "3/4")
    question, accesses = (
        game.question_number,
        [game.player, game.add_member(), game.add_member(), game.gm],
    )
    actions = [
        lambda access=access: procedures.roll_dice(
            access, question_number=question, attempt=RollAttempt()
        )
        for access in accesses
    ]
    assert run_concurrently(*actions) == 1
    assert len([event for event in game.events if event.parsed_detail.roll]) == 1


def test_duplicate_spend_requests_spend_once_and_get_same_response(game):
    game.set_crew(die="d12")
    (response, _), *_ = post_concurrently(
        game.create_client(game.player), game.build_url("choose", "upgrade"), {}
    )
    assert (response.status_code, game.crew.die) == (302, "d10")


@pytest.mark.parametrize("role", ["player", "gm", "host"])
def test_duplicate_link_requests_create_one_account_and_all_sign_in(game, role):
    url = create_join_link(game, as_gm=role == "gm")
    if role == "host":
        url = reverse("set_up", args=[accounts.issue_link(None)])
    for _, client in post_concurrently(
        create_anonymous_client(), url, {"name": "Kit", "password": PASSWORD}
    ):
        assert "Signed in as Kit" in client.get(reverse("home")).text


def test_concurrent_requests_for_last_benny_reroll_once(game):
    game.set_captain(edges=["Business Administrator"], bennies=1)
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    check = Check("Notice", Die(6))
    free_rolls.roll_trait(game.player, check=check, character_id=game.captain.pk, typed="21")
    question, revision = game.question_number, game.events.last().revision
    success_count = run_concurrently(
        lambda: procedures.amend_roll(game.player, question_number=question, amendment=Reroll()),
        lambda: procedures.amend_roll(game.gm, question_number=question, amendment=Reroll()),
        lambda: free_rolls.amend_free_roll(game.player, revision=revision, amendment=Reroll()),
    )
    assert (success_count, game.captain.bennies) == (1, 0)


def test_duplicate_requests_create_one_campaign(game):
    form = {"name": "Twin", "ship": "Ship", "captain": "Captain", "economy": "both"}
    post_concurrently(game.create_client(game.gm), reverse("new_campaign"), form)
    assert Campaign.objects.filter(name="Twin").count() == 1


def test_concurrent_accept_and_deliver_each_apply_once(game):
    job, accesses = game.write_job(), (game.player, game.add_member())
    assert (
        run_concurrently(
            *[lambda access=access: jobs.accept_offer(access, job_id=job) for access in accesses]
        )
        == 1
    )
    game.fly_to("Osiris")
    assert (
        run_concurrently(
            *[lambda access=access: jobs.deliver_jobs(access, job_id=job) for access in accesses]
        )
        == 1
    )
    assert [entry.amount for entry in game.entries] == [288]


def test_concurrent_ledger_entries_both_apply(game):
    game.set_crew(cash=1000)
    crewmate = game.add_member()
    run_concurrently(
        lambda: cash.book_entry(game.player, kind="reward", amount=240),
        lambda: cash.book_entry(crewmate, kind="fuel", amount=-100),
    )
    assert (game.crew.cash, game.entries.count(), game.entries.last().balance) == (1140, 2, 1140)


def test_concurrent_free_rerolls_apply_once(game):
    game.set_captain(edges=["Charismatic"])
    game.start_procedure("network", "2/3")
    arguments = {"question_number": game.question_number, "amendment": Reroll(free=True)}
    assert (
        run_concurrently(
            *[
                lambda access=access: procedures.amend_roll(access, **arguments)
                for access in (game.player, game.gm)
            ]
        )
        == 1
    )
    assert len(game.state.procedure.progress.roll.throws) == 2


@pytest.mark.parametrize(
    ("helper_limit", "helper_indexes", "success_count"),
    [(1, [1, 2], 1), (4, [1, 1], 1), (4, [1, 2], 2)],
)
def test_concurrent_support_respects_helper_limits(
    game, helper_limit, helper_indexes, success_count
):
    CharacterFactory(crew=game.crew)
    game.set_campaign(helpers=helper_limit)
    procedures.start_procedure(
        game.player, kind="network", question_number=0, attempt=RollAttempt(), purpose="help"
    )
    roll_support = partial(
        support_rolls.roll_support, game.gm, roll=game.state.procedure.prompt_id, trait="repair"
    )
    aboard = game.state.characters
    assert (
        run_concurrently(
            *[partial(roll_support, character_id=aboard[index].pk) for index in helper_indexes]
        )
        == success_count
    )
    assert len(game.state.procedure.progress.preparation.helpers) == success_count


def test_concurrent_departures_and_landings_each_apply_once(game):
    world_ids = [game.get_world(name).pk for name in ("Boros", "Haven")]
    assert (
        run_concurrently(
            *(partial(voyages.depart_port, game.player, world_id=pk, days=7) for pk in world_ids)
        )
        == 1
    )
    assert run_concurrently(*[partial(voyages.land_ship, game.gm)] * 2) == 1
    assert (game.crew.day, game.events.filter(topic="travel").count()) == (8, 2)


def test_concurrent_spends_cannot_overdraw_purse(game):
    book_entry = partial(purses.book_purse_entry, character_id=game.captain.pk)
    book_entry(game.gm, amount=100)
    assert (
        run_concurrently(
            *(partial(book_entry, access, amount=-60) for access in (game.gm, game.player))
        )
        == 1
    )
    assert game.captain.purse == 40
