"""The Firefly-Rejection header, with and without scripts."""

import pytest

from tests.rejections import get_rejection_code


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["no_script", "script"])
@pytest.mark.parametrize(
    ("url_name", "data", "expected_code"),
    [
        ("book_entry", {"kind": "reward", "amount": "5"}, None),
        ("book_entry", {"kind": "fuel", "amount": "5"}, "insufficient_cash"),
        ("book_entry", {"kind": "reward", "amount": "1.5"}, "not_an_integer"),
        ("keep", {"question": "0"}, "no_procedure"),
        ("keep", {"question": "x"}, "invalid"),
        ("set_die", {"die": "d8", "reason": "Agreed"}, "gm_required"),
    ],
)
def test_post_response_has_rejection_code(game, headers, url_name, data, expected_code):
    response = game.create_client(game.player).post(game.build_url(url_name), data, headers=headers)
    assert get_rejection_code(response) == expected_code


def test_get_response_has_no_rejection_code(game):
    response = game.create_client(game.player).get(game.build_url("set_die"))
    assert (response.status_code, get_rejection_code(response)) == (403, None)
