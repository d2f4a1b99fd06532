import pytest

from campaigns.discord import address
from rules.errors import ActionRejectedError
from tests.fake_discord import PATH, WEBHOOK_URL


@pytest.mark.parametrize(
    ("url", "thread_id"),
    [
        (WEBHOOK_URL, ""),
        (f"https://discordapp.com{PATH}/", ""),
        (f"https://ptb.discord.com{PATH}?wait=true", ""),
        (f"https://canary.discord.com{PATH}?thread_id=42&wait=false", "42"),
        (WEBHOOK_URL.replace("/api/", "/api/v10/"), ""),
    ],
)
def test_valid_webhook_url_is_parsed(url, thread_id):
    assert address.parse_webhook_url(url) == address.WebhookAddress(
        PATH.removeprefix("/api/webhooks/"), thread_id
    )


@pytest.mark.parametrize(
    "url",
    [
        f"http://discord.com{PATH}",
        f"https://discord.com.example{PATH}",
        f"https://notdiscord.com{PATH}",
        f"https://discord.com@host.example{PATH}",
        f"https://discord.com:8443{PATH}",
        "https://discord.com/channels/1/2",
        *(
            WEBHOOK_URL + suffix
            for suffix in ("/slack", "/../x", "?thread_id=x", "?other=1", "#x", "\nx", "é")
        ),
    ],
)
def test_invalid_webhook_url_is_rejected(url):
    with pytest.raises(ActionRejectedError):
        address.parse_webhook_url(url)
