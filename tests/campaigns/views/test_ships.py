from campaigns.actions import secrets, ships


def test_patrol_page_names_job_of_each_note(game):
    secrets.write_note(game.gm, job_id=game.accept_job(), text="Stolen")
    ships.call_patrol(game.gm)
    assert "Your note on Pumps: “Stolen”" in game.get_html(game.gm, "end_patrol")
