import re

import pytest

from campaigns.models import User
from tests.campaigns.helpers import create_anonymous_client
from tests.factories import PASSWORD
from tests.game import dump_database
from tests.url_table import build_paths


def test_get_on_post_only_url_redirects_without_changes(game):
    User.objects.filter(pk=game.gm.member.user_id).update(is_host=True)
    client, urls = game.create_client(game.gm), build_paths(game)
    before = dump_database()
    assert [name for name, path in urls.items() if client.get(path).status_code == 405] == []
    assert dump_database() == before
    response = client.get(urls["keep"], follow=True)
    assert response.redirect_chain == [(game.build_url("bridge"), 302)]
    assert "does nothing" in response.text


@pytest.mark.parametrize(("download", "page"), [("ledger_csv", "ledger"), ("export", "settings")])
def test_signed_out_download_redirects_through_sign_in_to_its_page(game, download, page):
    # With a `download` attribute, the browser would save the sign-in page.
    assert not re.search(r"<a [^>]*\sdownload\b", game.get_html(game.gm, page))
    assert (
        "attachment"
        in game.create_client(game.gm).get(game.build_url(download))["Content-Disposition"]
    )
    client = create_anonymous_client()
    sign_in_url = client.get(game.build_url(download)).url
    assert "You are signed out" in client.get(sign_in_url).text
    response = client.post(sign_in_url, {"username": game.gm.name, "password": PASSWORD})
    assert response.url == game.build_url(page)
