from campaigns.actions import sheets
from tests.campaigns.helpers import STAT_BLOCK, get_logged_lines, post_sheet_edit
from tests.game import dump_game_state
from tests.rejections import get_rejection_code, raises_rejection


def test_set_trait_normalizes_die_and_stores_skill_in_its_column(game):
    post_sheet_edit(game, "set_trait", name="Notice", die=" D8 ")
    post_sheet_edit(game, "set_trait", name="notice", die="d12 + 1")
    assert get_logged_lines(game) == ["Other traits: Notice d8 → d12+1"]
    post_sheet_edit(game, "set_trait", name="knowledge: admin", die="d10")
    assert (game.captain.traits, game.captain.admin) == ([["Notice", "d12+1"]], "d10")
    post_sheet_edit(game, "remove_from_sheet", part="traits", name="Notice")
    assert get_logged_lines(game) == ["Other traits: removed Notice"]


def test_custom_effect_applies_to_roll(game):
    post_sheet_edit(game, "add_edge", name="alertness")
    post_sheet_edit(
        game, "add_effect", name="Alertness", modifier="+2", other="Notice", ticked="on"
    )
    assert "The table's own effects: added Alertness (+2 on Notice)" in get_logged_lines(game)
    assert game.captain.edges == []
    roll = {"character": game.captain.pk, "dice": ["3", "2"]}
    game.post(game.player, "tray", expression="/r s8 Notice check", **roll)
    assert game.events.last().parsed_detail.roll.outcome.total == 5
    post_sheet_edit(game, "remove_from_sheet", part="own_edges", name="Alertness")
    assert game.captain.own_edges == []


def test_player_cannot_edit_another_sheet(game):
    other = game.add_member()
    assert "+ Benny" not in game.get_html(other, "bridge")
    before = dump_game_state()
    assert post_sheet_edit(game, "paste_preview", other, text=STAT_BLOCK).status_code == 403
    for name, data in {
        "set_condition": {"wounds": 1},
        "set_trait": {"name": "Notice", "die": "d6"},
        "add_edge": {"preset": "Mean"},
        "add_effect": {"name": "Jinx", "modifier": -1},
        "remove_from_sheet": {"part": "edges", "name": "Elan"},
    }.items():
        assert (
            get_rejection_code(post_sheet_edit(game, name, other, **data))
            == "character_owner_required"
        )
    with raises_rejection("character_owner_required"):
        sheets.apply_stat_block(other, character_id=game.captain.pk, text=STAT_BLOCK)
    assert dump_game_state() == before
