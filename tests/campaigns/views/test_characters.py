from campaigns.actions import business, characters, sheets
from tests.campaigns.helpers import STAT_BLOCK
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


def build_sheet_form(**values):
    skills = dict.fromkeys(["admin", "astrogation", "gunnery", "piloting", "repair"], "d4-2")
    return {"name": "Flint", "role": "captain", "persuasion": "d6", **skills, **values}


def test_gm_claims_and_reassigns_character(game):
    sparrow = game.state.characters[1].pk
    assert game.build_url("claim", sparrow) in game.get_html(game.gm, "roster")
    game.post(game.gm, "claim", sparrow)
    assert game.state.characters[1].player == game.gm.member
    game.post(game.gm, "hand_over", sparrow, to=game.player.member.pk)
    assert game.state.characters[1].player == game.player.member
    assert game.events.last().text == f"{game.player.name} now plays Sparrow."


def test_assigning_concurrently_claimed_character_fails_precondition(game):
    sparrow = game.state.characters[1].pk
    form = parse_form_data(game.get_html(game.gm, "hand_over", sparrow), "form") | {
        "to": game.gm.member.pk
    }
    characters.claim_character(game.player, character_id=sparrow)
    response = game.post(game.gm, "hand_over", sparrow, **form)
    assert_rejected(response, "precondition_failed", f"nobody → {game.player.name}")
    game.post(game.gm, "hand_over", sparrow, **parse_form_data(response.text, "form"))
    assert game.state.characters[1].player == game.gm.member


def test_player_edits_own_sheet_except_bennies(game):
    game.post(
        game.player, "edit_character", game.captain.pk, **build_sheet_form(piloting="d8", bennies=9)
    )
    assert (game.captain.piloting, game.captain.bennies) == ("d8", 3)
    assert game.events.last().parsed_detail.lines == ("Piloting: unskilled → d8",)


def test_stale_sheet_form_does_not_restore_spent_benny(game):
    initial_values = {"bennies": 3, "initial-bennies": 3, "starting_bennies": 3, "aboard": "on"}
    game.set_captain(bennies=1)
    game.post(
        game.gm,
        "edit_character",
        game.captain.pk,
        **build_sheet_form(repair="d6", **initial_values),
    )
    assert (game.captain.repair, game.captain.bennies) == ("d6", 1)


def test_gm_gives_and_resets_bennies(game):
    game.post(game.gm, "give_benny", game.captain.pk, count=1)
    assert game.captain.bennies == 4
    game.post(game.gm, "reset_bennies")
    assert game.captain.bennies == 3


def test_claim_redirects_to_stat_block_form_only_for_blank_sheet(game):
    character_id = game.state.characters[1].pk
    assert game.post(game.player, "claim", character_id).url == game.build_url(
        "paste", character_id
    )
    sheets.apply_stat_block(game.player, character_id=character_id, text=STAT_BLOCK)
    assert game.post(game.player, "claim", character_id).url == game.build_url("roster")


def test_bankrupt_crew_lists_no_upgrades_or_loans(game):
    def get_listed_flags():
        page = game.get_html(game.gm, "roster")
        return ["Upgrade: Coil" in page, "from Niska" in page]

    business.take_loan(game.gm, lender="nefarious", name="Niska")
    business.spend_steps(game.gm, spend_key="upgrade", story="Coil")
    game.set_crew(die="d4-2")
    assert get_listed_flags() == [True, True]
    game.play_month_end("1/1")
    assert get_listed_flags() == [False, False]
