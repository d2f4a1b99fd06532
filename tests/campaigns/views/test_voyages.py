def test_destinations_with_jobs_sort_first_and_use_edited_travel_times(game):
    game.accept_job(to="Whittier")
    game.post(game.gm, "worlds", weeks_within=1, weeks_next=2, weeks_across=5)
    page = game.get_text(game.player, "fly").partition("Every world")[2]
    assert page.index("Whittier Rim · 5 weeks · due: 304p") < page.index("Ariel")
    game.fly_to("Whittier")
    assert "35 days have passed" in game.get_html(game.gm, "bridge")


def test_departure_is_hidden_during_procedure(game):
    osiris = game.get_world("Osiris").pk
    assert "Depart for Osiris" in game.get_text(game.player, "fly", world=osiris)
    game.start_procedure("month_end", "3/4")
    page = game.get_text(game.player, "fly", world=osiris)
    assert ("Depart for" in page, "A roll is under way" in page) == (False, True)
