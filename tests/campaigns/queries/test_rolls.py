import pytest

from campaigns.actions import characters, corrections
from campaigns.queries import rolls
from tests.campaigns.helpers import assert_rejected_without_changes, get_last_modifiers, roll_skill


def advance_day(game):
    corrections.move_date(game.gm, days=1, reason=corrections.Reason("Waiting"))


def end_month(game):
    game.set_crew(month=2)


def end_night(game):
    game.pass_hours(7)


@pytest.mark.parametrize("close_roll", [advance_day, end_month, end_night])
def test_free_roll_closes_when_date_or_night_changes(game, close_roll):
    roll_skill(game, "notice")
    revision = game.events.last().revision
    close_roll(game)
    assert game.build_url("reroll", revision) not in game.get_html(game.player, "bridge")
    for access in (game.player, game.gm):
        assert_rejected_without_changes(lambda access=access: game.post(access, "reroll", revision))


def test_free_roll_stays_open_until_next_night(game):
    characters.reset_bennies(game.gm)
    game.accept_job(quantity=1)
    roll_skill(game, "notice")
    action_id = game.events.last().action
    for _ in range(2):
        game.pass_hours(4)
        game.accept_job(quantity=1)
    assert rolls.get_open_roll(game.state, action_id, gm=False)
    game.pass_hours(7)
    game.write_job()
    assert rolls.get_open_roll(game.state, action_id, gm=False) is None


def test_gm_roll_stays_open_after_amending_players_roll(game):
    game.post(game.gm, "tray", expression="s6 Guard", dice=[2, 3])
    game.post(game.player, "skill_roll", character=game.captain.pk, skill="repair", dice=[2, 3])
    game.post(game.gm, "reroll", game.events.last().revision, modifier=1, do="modifier")
    assert get_last_modifiers(game) == ["+1 Situation"]
    assert "Your last roll Guard" in game.get_text(game.gm, "bridge")
