import pytest

from campaigns.actions import undo
from tests.campaigns.helpers import STAT_BLOCK, get_logged_lines, post_sheet_edit
from tests.game import dump_game_state, strip_markup
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


def test_stat_block_is_previewed_applied_and_undoable(game):
    game.set_captain(traits=[["Notice", "d6"], ["Stealth", "d4"]], edges=["Ace"], gunnery="d8")
    client, before = game.create_client(game.player), dump_game_state()
    page = client.post(
        game.build_url("paste", game.captain.pk), {"text": STAT_BLOCK}, follow=True
    ).text
    for text in ("Notice d6 → d8", "No effect here Alertness", "neither Minor", "kept as d6"):
        assert text in strip_markup(page)
    assert dump_game_state() == before

    client.post(game.build_url("paste_preview", game.captain.pk), parse_form_data(page, "apply"))
    captain = game.captain
    assert captain.traits == [["Notice", "d8"], ["Stealth", "d4"]]
    assert captain.edges == ["Ace", "Elan", "Alertness", "Ugly (Minor)"]
    assert (captain.repair, captain.gunnery) == ("d6", "d8")
    assert "Edges and Hindrances: added Elan, Alertness, Ugly (Minor)" in get_logged_lines(game)
    undo.undo_action(game.gm)
    assert dump_game_state() == before


@pytest.mark.parametrize(
    ("text", "code", "message_values"),
    [
        ("Tall and owes money", "stat_block_unreadable", []),
        ("Edges: Ace " + "x" * 20_000, "stat_block_too_long", ["20,000"]),
        ("Edges: " + ", ".join(f"Knack{index}" for index in range(61)), "sheet_limit", []),
    ],
    ids=["unreadable", "too long", "too many"],
)
def test_invalid_stat_block_preserves_input_and_changes_nothing(game, text, code, message_values):
    before = dump_game_state()
    response = post_sheet_edit(game, "paste", text=text)
    assert_rejected(response, code, *message_values)
    assert parse_form_data(response.text, "form")["text"] == text
    assert dump_game_state() == before


@pytest.mark.parametrize(
    ("name", "data", "code", "message_values"),
    [
        ("set_trait", {"name": "Notice", "die": "d7"}, "die_invalid", []),
        ("set_trait", {"name": "?!", "die": "d6"}, "name_not_alphanumeric", []),
        ("set_trait", {"name": "Repair", "die": "d6+1"}, "skill_die_invalid", ["Repair"]),
        ("add_edge", {}, "name_required", []),
        ("add_effect", {"name": "Idle"}, "effect_empty", []),
        ("set_condition", {"wounds": 4}, "max_value", [3]),
    ],
)
def test_invalid_input_is_rejected_and_changes_nothing(game, name, data, code, message_values):
    before = dump_game_state()
    assert_rejected(post_sheet_edit(game, name, **data), code, *message_values)
    assert dump_game_state() == before


def test_concurrent_sheet_edits_are_all_preserved(game):
    form = parse_form_data(game.get_html(game.player, "edit_character", game.captain.pk), "form")
    post_sheet_edit(game, "add_edge", game.gm, preset="Elan")
    post_sheet_edit(game, "set_condition", game.gm, wounds=1)
    post_sheet_edit(game, "set_trait", game.gm, name="Repair", die="d8")
    post_sheet_edit(game, "add_edge", name="mr fix it")
    post_sheet_edit(game, "edit_character", **form | {"piloting": "d6"})
    captain = game.captain
    assert (captain.edges, captain.wounds) == (["Elan", "Mr. Fix It"], 1)
    assert (captain.repair, captain.piloting) == ("d8", "d6")


def test_setting_same_wound_twice_logs_one_event(game):
    form = parse_form_data(
        game.get_html(game.gm, "bridge"),
        game.build_url("set_condition", game.captain.pk).replace("/", "-"),
    )
    event_count = game.events.count()
    post_sheet_edit(game, "set_condition", wounds=1)
    post_sheet_edit(game, "set_condition", game.gm, **form)
    assert (game.captain.wounds, game.events.count()) == (1, event_count + 1)
    post_sheet_edit(game, "set_condition", fatigue=2)
    assert "Flint 1 Wound Fatigue 2 3 Bennies" in game.get_text(game.add_member(), "bridge")
