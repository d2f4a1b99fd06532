from tests.rejections import raises_rejection


def test_offered_lot_cannot_be_sold(game):
    lot = game.write_job(kind="tons", to=None)
    with raises_rejection("job_not_accepted"):
        game.start_procedure("find_buyer", "5/1", job_id=lot)
