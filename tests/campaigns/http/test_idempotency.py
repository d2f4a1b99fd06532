"""Server-side handling of form submissions. tests/browser covers the client side."""

from tests.game import dump_database
from tests.html_forms import parse_form_data

HTMX_HEADERS = {"HX-Request": "true"}


def test_duplicate_gets_stored_response_although_form_is_now_invalid(game):
    job, client = game.write_job(), game.create_client(game.player)
    form = parse_form_data(game.get_html(game.player, "job", job), "terms") | {"do": "accept"}
    responses = [
        client.post(game.build_url("job", job), form, headers=HTMX_HEADERS).json() for _ in "12"
    ]
    assert (
        responses
        == [{"to": game.build_url("bridge"), "says": "Taken on: Pumps.", "logged": True}] * 2
    )


def test_status_query_reports_submission_without_executing_it(game):
    client, url = game.create_client(game.player), game.build_url("book_entry")
    form = {"kind": "reward", "amount": 5, "key": "tap"}

    def query_status():
        return client.post(url, form, headers=HTMX_HEADERS | {"Only-Ask": "true"}).json()

    assert (query_status(), game.crew.cash) == ({"arrived": False}, 0)
    client.post(url, form)
    assert (query_status()["says"], game.crew.cash) == ("Reward, +5p.", 5)


def test_rejected_submission_stores_nothing_and_can_be_retried(game):
    form, client = {"kind": "fuel", "amount": 5, "key": "tap"}, game.create_client(game.player)
    before = dump_database()
    assert client.post(game.build_url("book_entry"), form).status_code == 422
    assert dump_database() == before
    game.post(game.gm, "book_entry", kind="reward", amount=9, key="tap")
    game.post(game.player, "book_entry", **form)
    assert game.crew.cash == 4
