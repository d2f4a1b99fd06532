"""Builds each scenario once, crawls it for pages and forms, and restores it on demand."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from html.parser import HTMLParser
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import resolve

from campaigns.models import User
from tests.game import Game, dump_database

MAX_PAGES_PER_VIEW = 4
NONDETERMINISTIC_FIELDS = ("token", "digest", "seed", "password")


def _copy_database():
    connection.ensure_connection()
    backup = sqlite3.connect(":memory:")
    connection.connection.backup(backup)
    return backup


def _restore_database(backup):
    connection.ensure_connection()
    backup.backup(connection.connection)


def snapshot_rows():
    """Returns every row but Submission's as a set of strings, without nondeterministic fields."""
    return {
        repr((table, [item for item in row.items() if not _is_nondeterministic(*item)]))
        for table, rows in dump_database().items()
        for row in rows
        if table != "Submission"
    }


def _is_nondeterministic(name, value):
    return name in NONDETERMINISTIC_FIELDS or isinstance(value, datetime)


def _create_client(user, session_data=()):
    client = Client(headers={"host": "localhost"})
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        session = client.session
        session.update(session_data)
        session.save()
    return client


def _create_session(user, session_data=()):
    return user and _create_client(user, session_data).cookies[settings.SESSION_COOKIE_NAME].value


class _PageParser(HTMLParser):
    def __init__(self, path, html):
        super().__init__()
        self.path, self.links, self.forms, self.current_form = path, [], {}, None
        self.is_live = "data-watch" in html
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "a" and attrs.get("href", "").startswith("/") and "download" not in attrs:
            self.links.append(urlsplit(attrs["href"]).path)
        elif tag == "form":
            self.current_form = attrs if attrs.get("method") == "post" else None
        elif attrs.get("type") == "submit" and self.current_form:
            self.forms[self.current_form["id"]] = urlsplit(
                self.current_form.get("action", self.path)
            ).path


@dataclass
class CrawledForm:
    scenario: Scenario
    page_path: str
    id: str
    # The resolved kwargs of the form's action URL.
    url_kwargs: dict


@dataclass
class Scenario:
    builder: Callable
    forms: dict = field(default_factory=dict)
    live_pages: dict = field(default_factory=dict)

    def prepare(self):
        self.game = game = Game()
        User.objects.filter(pk=game.gm.member.user_id).update(
            is_host=True, name="Ada", handle="ada"
        )
        game.gm.member.user.refresh_from_db()
        user, start_paths = self.builder(game)
        session_data = getattr(game, "session_data", {})
        self.session_keys = {
            "primary": _create_session(user, session_data),
            "secondary": _create_session(user, session_data),
        }
        self.session_keys["player"] = _create_session(game.player.member.user)
        self.database_backup = _copy_database()
        self._crawl(_create_client(user, session_data), start_paths)

    def restore(self):
        _restore_database(self.database_backup)

    def _crawl(self, client, paths):
        visit_counts = Counter()
        # Breadth-first: the loop appends to `paths`.
        for path in paths:
            name = resolve(urlsplit(path).path).view_name
            visit_counts[name] += 1
            response = client.get(path) if visit_counts[name] <= MAX_PAGES_PER_VIEW else None
            if not response or response.status_code != 200 or response.streaming:
                continue
            page = _PageParser(path, response.text)
            if page.is_live:
                self.live_pages.setdefault(name, path)
            paths += [link for link in dict.fromkeys(page.links) if link not in paths]
            for form_id, action in page.forms.items():
                match = resolve(action)
                self.forms.setdefault(
                    match.view_name, CrawledForm(self, path, form_id, match.kwargs)
                )


class LazyScenarios(Mapping):
    """Maps each builder's name to its Scenario, which is built and crawled on first access."""

    def __init__(self, builders):
        self.builders = {builder.__name__: builder for builder in builders}
        self.empty_database, self.cache = _copy_database(), {}

    def __getitem__(self, name):
        if name not in self.cache:
            scenario = Scenario(self.builders[name])
            _restore_database(self.empty_database)
            scenario.prepare()
            self.cache[name] = scenario
        return self.cache[name]

    def __iter__(self):
        return iter(self.builders)

    def __len__(self):
        return len(self.builders)
