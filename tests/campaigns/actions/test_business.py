from campaigns.actions import business, cash, damage, undo, voyages
from tests.campaigns.helpers import depart_for_world
from tests.rejections import raises_rejection


def test_new_ship_resets_business_and_keeps_characters(game):
    business.take_loan(game.gm, lender="legitimate")
    business.spend_steps(game.gm, spend_key="upgrade")
    game.set_crew(die="d4-2")
    game.play_month_end("1/2")
    assert "Give a new ship" in game.get_html(game.gm, "bridge")
    game.post(game.gm, "new_ship", name="Third Wind")
    state = game.state
    assert (state.ship.name, state.ship.upgrades, state.loans) == ("Third Wind", [], [])
    assert (state.crew.die, len(state.characters)) == ("d6", 2)
    undo.undo_action(game.gm)
    assert (game.state.ship.name, game.crew.die) == ("Second Wind", "bankrupt")


def test_new_ship_clears_jobs_and_keeps_debt(game):
    game.accept_job()
    cash.book_entry(game.gm, kind="fine", amount=-80)
    game.set_crew(die="bankrupt")
    business.give_new_ship(game.gm, name="Third Wind")
    assert (game.state.jobs, game.crew.cash) == ([], -80)


def test_new_ship_starts_undamaged_at_last_port(game):
    depart_for_world(game)
    damage.record_damage(game.gm, grade="major")
    game.set_crew(die="bankrupt")
    with raises_rejection("crew_bankrupt"):
        voyages.land_ship(game.gm)
    business.give_new_ship(game.gm, name="Another")
    assert (game.crew.port.name, game.state.damage) == ("Persephone", [])
