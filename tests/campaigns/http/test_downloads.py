from urllib.parse import unquote

import pytest

from campaigns.models import Ship

# One character, which NFKC normalization expands to 18.
LONGEST_NAME = "\ufdfa" * 80


def get_disposition(game, url_name, name):
    game.set_campaign(name=name)
    Ship.objects.update(name=name)
    return game.create_client(game.gm).get(game.build_url(url_name))["Content-Disposition"]


@pytest.mark.parametrize(("url_name", "extension"), [("export", ".json"), ("ledger_csv", ".csv")])
@pytest.mark.parametrize("name", [LONGEST_NAME, "宁" * 80], ids=["expanding", "multibyte"])
def test_filename_length_is_limited(game, url_name, extension, name):
    encoded = get_disposition(game, url_name, name).partition("''")[2]
    stem, suffix, _ = unquote(encoded, errors="strict").rpartition(extension)
    assert suffix == extension
    assert 90 < len(stem.encode()) <= 100


@pytest.mark.parametrize(
    ("url_name", "name", "expected"),
    [
        ("export", "The Drift", "the-drift.json"),
        ("export", "???", "campaign.json"),
        ("ledger_csv", "Second Wind", "ledger-second-wind.csv"),
    ],
)
def test_short_filename_is_not_truncated(game, url_name, name, expected):
    assert get_disposition(game, url_name, name) == f'attachment; filename="{expected}"'
