import re

from django.core.validators import RegexValidator
from django.db import models

from campaigns.models.base import MAX_NAME_LENGTH, VoidableModel
from campaigns.models.campaign import Campaign

MAX_URL_LENGTH = 2000
WEB_URL_PATTERN = r"^https?://[^\x00-\x20/\\?#][^\x00-\x20]*\Z"
WEB_URL_VALIDATOR = RegexValidator(
    WEB_URL_PATTERN,
    "Paste a web address that begins with http:// or https://, and has no spaces.",
)


class TableLink(VoidableModel):
    """An external link that the GM has pinned for all members."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    title = models.CharField(max_length=MAX_NAME_LENGTH)
    address = models.CharField(max_length=MAX_URL_LENGTH, validators=[WEB_URL_VALIDATOR])

    def __str__(self) -> str:
        return self.title

    @property
    def hostname(self) -> str:
        """The host and port of `address`, without any userinfo before an @."""
        host = re.split(r"[/\\?#]", self.address.partition("://")[2])[0]
        return host.rpartition("@")[2]
