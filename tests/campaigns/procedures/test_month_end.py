from campaigns.actions import business, characters, opening_state, procedures, undo
from tests.game import dump_game_state
from tests.rejections import raises_rejection


def test_prompt_shows_every_modifier_before_roll(game):
    game.set_crew(die="d8")
    game.set_captain(admin="d10")
    business.spend_steps(game.gm, spend_key="upgrade")
    game.start_procedure("month_end", "6/6")
    game.post(
        game.gm, "roll", question=game.question_number, do="modifier", modifier=-3, why="Blockade"
    )
    page = game.get_html(game.player, "bridge")
    for expected_text in (
        "+2 Really good conditions",
        "+1 Admin d10",
        "+1 Ship upgrades",
        "-3 Blockade",
    ):
        assert expected_text in page
    game.roll_dice("3/1")
    game.keep_result()
    assert (game.crew.die, game.crew.month) == ("d6", 2)


def test_die_changes_only_when_result_is_kept(pending_game):
    assert pending_game.crew.die == "d6"
    assert "If kept: The die falls from d6 to d4." in pending_game.get_html(
        pending_game.player, "bridge"
    )
    pending_game.keep_result()
    assert pending_game.crew.die == "d4"


def test_lender_losses_are_recorded_and_undoable(game):
    game.set_crew(die="d10")
    business.spend_steps(game.gm, spend_key="upgrade", story="New coil")
    business.take_loan(game.gm, lender="nefarious", name="Mister Grin")
    before = dump_game_state()
    game.play_month_end("1/2")
    sparrow = game.state.characters[1].pk
    game.post(
        game.gm,
        "losses",
        question=game.question_number,
        upgrades=0,
        characters=sparrow,
        story="A raid",
    )
    assert (game.state.ship.upgrades, len(game.state.characters), game.crew.month) == ([], 1, 2)
    assert "Lost: New coil" in game.get_html(game.player, "history")
    undo.undo_action(game.gm)
    assert dump_game_state() == before
    assert "<del>Monthly test: Flint rolls 3, failure.</del>" in game.get_html(
        game.player, "bridge"
    )


def test_bankruptcy_logs_losses_and_pays_off_no_loan(game):
    game.accept_job()
    loan = {"lender": "legitimate", "name": "Bank", "repayments": 1}
    opening_state.set_opening_state(
        game.gm, values={"die": "d4-2", "upgrades": ["Coil"]}, loans=[loan]
    )
    game.play_month_end("2/3")
    expected_lines = ("Lost: Coil", "Lost: Pumps", "Written off: Legitimate loan from Bank")
    assert game.events.last().parsed_detail.lines == expected_lines
    assert not game.events.filter(text__contains="paid off")
    business.give_new_ship(game.gm, name="Third Wind")
    assert game.events.last().parsed_detail.lines == ("Second Wind is gone", *expected_lines[:2])


def test_every_loan_event_has_loan_topic(game):
    opening_state.set_opening_state(
        game.gm, values={}, loans=[{"lender": "legitimate", "repayments": 1}]
    )
    game.play_month_end("5/1")
    business.take_loan(game.gm, lender="nefarious")
    game.play_month_end("2/1")
    procedures.record_losses(game.gm, question_number=game.question_number)
    assert [event.text for event in game.events.filter(topic="loan")] == [
        "Legitimate loan is brought forward, with 1 month left.",
        "Legitimate loan is paid off.",
        "Nefarious loan is signed.",
        "The lender collects.",
    ]


def test_current_edges_determine_whether_pending_test_accepts_benny(game):
    def set_administrator_edge(enabled):
        values = {"edges": ["Business Administrator"] * enabled}
        characters.edit_character(game.player, character_id=game.captain.pk, values=values)

    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    assert "Spend a Benny" not in game.get_html(game.player, "bridge")
    set_administrator_edge(True)
    assert "Spend a Benny" in game.get_html(game.player, "bridge")
    game.reroll_dice("3/1")
    assert game.captain.bennies == 2
    set_administrator_edge(False)
    with raises_rejection("benny_not_allowed"):
        game.reroll_dice("5/1")
