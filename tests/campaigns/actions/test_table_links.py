import json

import pytest

from campaigns.actions import table_links
from campaigns.models import TableLink
from tests.campaign_files import export_campaign, import_campaign
from tests.rejections import raises_rejection

INVALID_ADDRESSES = [
    *("javascript:alert(1)", "JavaScript://example.com/%0aalert(1)", "data:text/html,x"),
    *("ftp://example.com", "//example.com", "/crew/1/", "https://", "https://a b", "https://a\nb"),
]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" Https://example.com/A?b=1&c#d ", "https://example.com/A?b=1&c#d"),
        ("example.com/slang", "https://example.com/slang"),
        ("http://nas:8080/宁静", "http://nas:8080/宁静"),
    ],
)
def test_pinned_link_is_visible_until_unpinned(game, typed, expected):
    game.post(game.gm, "table_links", title="<b>Slang", address=typed)
    link = TableLink.objects.get()
    assert link.address == expected
    assert "&lt;b&gt;Slang" in game.get_html(game.player, "menu")
    game.post(game.gm, "unpin_link", link.pk)
    assert "Slang" not in game.get_html(game.player, "menu")


@pytest.mark.parametrize("address", INVALID_ADDRESSES)
def test_form_and_import_accept_only_http_and_https(game, address):
    assert game.post(game.gm, "table_links", title="Bad", address=address).status_code == 422
    with raises_rejection("invalid", "http"):
        table_links.pin_link(game.gm, title="Bad", address=address)
    table_links.pin_link(game.gm, title="Good", address="https://example.com")
    document = json.loads(export_campaign(game.campaign_id))
    document["links"][0]["address"] = address
    with raises_rejection("file_value_invalid", "links[0].address"):
        import_campaign(json.dumps(document).encode())


def test_duplicate_and_excess_links_are_rejected(game, monkeypatch):
    monkeypatch.setattr(table_links, "MAX_LINK_COUNT", 1)
    table_links.pin_link(game.gm, title="Slang", address="https://example.com")
    for address, code in {
        "https://example.com": "table_link_duplicate",
        "https://example.org": "table_link_limit",
    }.items():
        with raises_rejection(code):
            table_links.pin_link(game.gm, title="Again", address=address)
