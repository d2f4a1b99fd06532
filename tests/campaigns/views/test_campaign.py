from campaigns.actions import undo
from tests.rejections import get_rejection_code


def test_archived_campaign_is_read_only_until_reopened(game):
    game.post(game.gm, "archive", archived="on")
    response = game.post(game.player, "book_entry", kind="reward", amount=1)
    assert get_rejection_code(response) == "campaign_archived"
    assert "Second Wind" in game.get_html(game.player, "bridge")
    game.post(game.gm, "archive")
    assert game.post(game.player, "book_entry", kind="reward", amount=1).status_code == 302


def test_only_gm_sets_switches_on_rules_page(game):
    switches = {"loan_boost": "kept", "loan_failure": "boost_month", "hold_stake": "spent"}
    assert game.post(game.player, "rules", **switches).status_code == 403
    game.post(game.gm, "rules", **switches)
    assert "Never lapses" in game.get_html(game.player, "rules")
    undo.undo_action(game.gm, campaign_wide=True)
    assert game.state.campaign.loan_boost == "one_month"


def test_new_crew_redirects_to_bridge_and_is_read_only_for_other_crews(game):
    bridge = game.post(game.gm, "add_crew", ship="Rust Bucket", captain="Vane").url
    assert f'<a href="{bridge}"><strong>Rust Bucket' in game.get_html(game.player, "menu")
    assert "You are watching" in game.create_client(game.player).get(bridge).text
    assert "You are watching" not in game.get_html(game.player, "bridge")
