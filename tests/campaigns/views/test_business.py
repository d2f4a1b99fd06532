from tests.rejections import get_rejection_code


def test_spending_to_last_chance_requires_confirmation(game):
    game.set_crew(die="d4")
    response = game.post(game.player, "choose", "upgrade", story="")
    assert get_rejection_code(response) == "confirmation_required"
    game.post(game.player, "choose", "upgrade", confirmed="on")
    assert game.crew.die == "d4-2"


def test_spends_and_loans_are_hidden_during_procedure(game):
    url = game.build_url("choose", "upgrade")
    assert url in game.get_html(game.player, "choices")
    game.start_procedure("network", "2/3")
    page = game.get_html(game.player, "choices")
    assert (url in page, page.count("A roll is under way")) == (False, 8)
    assert "Sign the loan" not in game.get_html(game.player, "choose", "legitimate")


def test_empty_spend_form_is_validated(game):
    game.set_crew(die="d4")
    url, encoding = game.build_url("choose", "upgrade"), "application/x-www-form-urlencoded"
    response = game.create_client(game.player).post(url, "", content_type=encoding)
    assert (response.status_code, game.crew.die) == (422, "d4")
