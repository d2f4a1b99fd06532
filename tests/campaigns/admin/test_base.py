import pytest

from campaigns.actions import business, undo
from campaigns.models import Character, Crew, Job, Loan, Ship, World
from tests.campaigns.helpers import build_change_url, get_initial_form_data, post_admin_correction
from tests.game import dump_game_state
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


@pytest.mark.parametrize(
    ("model", "values", "expected_line", "url_name", "expected_text"),
    [
        (Crew, {"die": "d12"}, "Business die: d8 → d12", "bridge", "Business die: d12"),
        (Ship, {"upgrades": "Coil\r\nGun"}, "Upgrades: none → Coil, Gun", "bridge", "2 upgrades"),
        (Character, {"bennies": 7}, "Bennies: 3 → 7", "bridge", "7 Bennies"),
        (Loan, {"boost": 0, "repayments": 2}, "Months left: 6 → 2", "bridge", "for 2 months"),
        (Job, {"quantity": 25}, "Quantity: 60 → 25", "manifest", "25 of 100 tons"),
        (World, {"name": "Arielle"}, "Name: Ariel → Arielle", "fly", "Arielle"),
    ],
)
def test_correction_is_displayed_logged_and_undoable(
    populated_game, model, values, expected_line, url_name, expected_text
):
    before = dump_game_state()
    assert expected_text not in populated_game.get_html(populated_game.player, url_name)
    assert (
        post_admin_correction(populated_game, model.objects.earliest("pk"), **values).status_code
        == 302
    )
    assert expected_text in populated_game.get_html(populated_game.player, url_name)
    history = populated_game.get_html(populated_game.player, "history")
    assert expected_line in history
    assert "Reason: A slip" in history
    assert populated_game.crew.cash == populated_game.entries.last().balance == 100
    undo.undo_action(populated_game.gm, campaign_wide=model is World)
    assert dump_game_state() == before


@pytest.mark.parametrize(
    ("model", "values", "code", "message_values"),
    [
        (Crew, {"die": "d12", "reason": " "}, "required", []),
        (Crew, {}, "no_change", []),
        (Crew, {"month": 0}, "min_value", [1]),
        (Crew, {"month_began": 9}, "month_start_in_future", []),
        (Ship, {"hold_tons": 59}, "hold_full", [60, 59]),
        (Job, {"quantity": 101}, "hold_full", [101, 100]),
        (Job, {"kind": "second_class"}, "berths_full", [20, 60]),
        (Job, {"kind": "steerage", "smuggled": "on"}, "smuggling_not_applicable", []),
        (Job, {"status": "delivered"}, "status_not_editable", []),
        (Job, {"status": "prepared"}, "status_not_editable", []),
        (Loan, {"boost": 2}, "loan_boost_limit", [1]),
        (Character, {"name": "a\0b"}, "null_characters_not_allowed", []),
        (World, {"name": "Boros"}, "world_name_taken", []),
    ],
)
def test_invalid_correction_is_rejected(populated_game, model, values, code, message_values):
    before = dump_game_state(), populated_game.events.count()
    assert_rejected(
        post_admin_correction(populated_game, model.objects.earliest("pk"), **values),
        code,
        *message_values,
    )
    assert (dump_game_state(), populated_game.events.count()) == before


def test_stale_form_preserves_concurrent_edits_and_reports_conflict_once(game):
    client = game.create_client(game.gm)
    form = get_initial_form_data(client, game.crew)
    form |= {f"initial-{name}": form[name] for name in ("name", "die", "month")}
    business.spend_steps(game.player, spend_key="upgrade")
    client.post(build_change_url(game.crew), form | {"name": "Renamed", "reason": "Why not"})
    assert (game.crew.name, game.crew.die) == ("Renamed", "d4")
    response = client.post(build_change_url(game.crew), form | {"die": "d10", "reason": "Why not"})
    assert_rejected(response, "edit_conflict", "d4")
    client.post(build_change_url(game.crew), response.context["adminform"].form.data.dict())
    assert (game.crew.name, game.crew.die) == ("Renamed", "d10")


def test_edit_is_saved_when_its_field_was_concurrently_hidden(game):
    client, url = game.create_client(game.gm), build_change_url(game.crew)
    form = parse_form_data(client.get(url).text, "crew_form")
    game.set_campaign(economy="cash")
    client.post(url, form | {"reason": "A slip", "die": "d12", "month": 4})
    assert (game.crew.die, game.crew.month) == ("d12", 4)
