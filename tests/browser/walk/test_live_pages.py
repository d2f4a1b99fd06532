"""After any action, undo included, every open page equals a fresh load of it."""

import pytest

from campaigns.actions import business, campaigns, characters, jobs, secrets, undo, worlds

pytestmark = [pytest.mark.screens, pytest.mark.django_db(transaction=True)]


def play_steps(game):
    """Yields after each group of actions. test_forms.py covers actions individually."""
    jobs.deliver_jobs(game.player)
    business.spend_steps(game.player, spend_key="upgrade", story="New coils")
    secrets.write_note(game.gm, text="The coils are stolen too.")
    yield
    game.start_procedure("month_end", "3/4")
    game.roll_dice("1/2")
    yield
    game.keep_result()
    characters.give_benny(game.gm, character_id=game.captain.pk, count=-1)
    characters.edit_character(game.gm, character_id=game.captain.pk, values={"admin": "d12"})
    worlds.save_world(game.gm, world_id=game.get_world("Ariel").pk, values={"name": "New Ariel"})
    campaigns.change_settings(game.gm, values={"show_odds": False, "weeks_within": 2})
    yield
    undo.undo_action(game.gm, campaign_wide=True)
    for _ in range(3):
        undo.undo_action(game.gm)
    yield
    undo.redo_action(game.gm)
    campaigns.set_archived(game.gm, archived=True)
    yield


@pytest.mark.parametrize("viewer", ["primary", "player"], ids=["GM", "player"])
def test_open_pages_match_fresh_load_after_each_step(scenarios, create_browser_client, viewer):
    scenario = scenarios["build_in_port"]
    scenario.restore()
    access = scenario.game.gm if viewer == "primary" else scenario.game.player
    http_client = scenario.game.create_client(access)
    paths = [
        path for path in scenario.live_pages.values() if http_client.get(path).status_code == 200
    ]
    assert len(paths) > 15
    # One context per page, because a browser opens only six connections to a host.
    browser_clients = [create_browser_client() for _ in paths]
    for browser_client, path in zip(browser_clients, paths, strict=True):
        browser_client.open_page(path, scenario.session_keys[viewer])
    for _ in play_steps(scenario.game):
        for browser_client in browser_clients:
            browser_client.assert_matches_fresh_load()
    for browser_client in browser_clients:
        browser_client.context.close()
