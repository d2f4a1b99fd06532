import pytest

from campaigns.actions import characters, secrets
from campaigns.queries import forecasts
from tests.campaigns.helpers import find_percentages


def test_show_odds_setting_hides_odds_from_players(game):
    job = game.accept_job(kind="tons", to=None)
    game.set_campaign(show_odds=False)
    views = [
        ("bridge",),
        ("choices",),
        ("choose", "upgrade"),
        ("manifest",),
        ("job", job),
        ("charts",),
    ]
    views += [("find_work", "network"), ("dice_odds",)]
    for view in views:
        assert find_percentages(game.get_html(game.gm, *view, expression="s8")), view
        assert not find_percentages(game.get_html(game.player, *view, expression="s8")), view
    assert '"fan"' not in game.get_html(game.player, "charts")


def test_secrets_do_not_change_odds(game):
    job = game.accept_job(kind="tons", to=None)
    before = find_percentages(game.get_html(game.player, "manifest"))
    secrets.write_note(game.gm, job_id=job, text="The buyer is a d12, and it is all stolen")
    game.write_job(kind="tons", to=None, offer_now=False)
    assert find_percentages(game.get_html(game.player, "manifest")) == before == ["30", "30"]


def test_forecast_includes_custom_effect_of_best_officer(game):
    def get_survival():
        return forecasts.forecast_current_state(game.state).get_survival_probability(12)

    game.set_captain(admin="d4")
    without_effect = get_survival()
    effect = {"name": "Shrewd", "on": ["monthly test"], "modifier": 1}
    characters.edit_character(
        game.gm,
        character_id=game.state.characters[1].pk,
        values={"role": "manager", "own_edges": [effect], "admin": "d4-2"},
    )
    game.set_captain(admin="d4-2")
    with_effect = get_survival()
    characters.edit_character(
        game.gm, character_id=game.state.characters[1].pk, values={"own_edges": []}
    )
    ship = game.state.ship
    ship.upgrades = ["The same +1"]
    ship.save()
    assert with_effect == pytest.approx(get_survival())
    assert with_effect > without_effect
