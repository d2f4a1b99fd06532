from campaigns.actions import calls, characters, procedures
from campaigns.models import Character
from campaigns.procedures.runner import RollAttempt


def test_gm_with_character_is_prompted_for_unplayed_character(game):
    Character.objects.filter(name="Sparrow").update(role="manager", admin="d10")
    game.set_captain(player=game.gm.member)
    game.start_procedure("month_end", "3/4")
    assert "Your turn: Roll for Sparrow" in game.get_text(game.gm, "ledger")


def test_turn_is_shown_only_to_awaited_player(game):
    other = game.add_member()
    sparrow = game.state.characters[1]
    characters.claim_character(other, character_id=sparrow.pk)

    def get_turns():
        return [
            game.create_client(access).get(game.build_url("turn")).json()["turn"]
            for access in (game.player, other, game.gm)
        ]

    assert get_turns() == ["", "", ""]
    game.start_procedure("month_end", "3/4")
    assert get_turns() == ["Roll for Flint", "", ""]
    assert "<title>Your turn · Ledger" in game.get_html(game.player, "ledger")
    assert "Your turn: Roll for Flint" in game.get_text(game.player, "manifest")
    assert "Your turn" not in game.get_html(other, "manifest")
    game.roll_dice("5/1")
    assert get_turns() == ["Keep or reroll", "", ""]
    game.keep_result()
    calls.call_for_roll(game.gm, character_ids=[sparrow.pk], trait="Notice")
    assert get_turns() == ["", "Roll Notice", ""]
    procedures.start_procedure(
        other,
        kind="network",
        question_number=game.question_number,
        attempt=RollAttempt(),
        purpose="help",
    )
    assert get_turns()[0] == "Sparrow asks for help"
