from campaigns.actions import business


def test_benny_hint_ignores_raise_without_effect(game):
    job = game.accept_job()
    game.start_procedure("haggle_price", "5/1", job_id=job)
    assert "26% chance of a better result" in game.get_html(game.player, "bridge")
    game.reroll_dice("6+2/1")
    assert "A Benny cannot improve on this. It risks" in game.get_html(game.player, "bridge")


def test_benny_hint_on_failure_shows_pass_probability(game):
    game.set_captain(admin="d10")
    business.spend_steps(game.gm, spend_key="cargo_hold")
    game.play_month_end("2/1")
    game.roll_dice("2/3")
    page = game.get_text(game.player, "bridge")
    assert "With a Benny: 58% to pass. It would take a raise to change what happens." in page
    game.reroll_dice("5/1")
    assert game.events.last().text.endswith("spends a Benny, and the roll stands at 3, failure.")


def test_benny_hint_omits_raise_when_success_suffices(game):
    game.start_procedure("network", "2/3")
    assert "With a Benny: 75% to pass. It risks" in game.get_text(game.player, "bridge")
