from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage


class MessageStorage(CookieStorage):
    """Cookie-only storage, so that checking for messages does not load the session."""

    cookie_name = settings.NOTICE_COOKIE_NAME
