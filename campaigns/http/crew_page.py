"""The request context of a crew page."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from markupsafe import Markup

from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.live_updates import render_live_page
from campaigns.http.page import PageContext
from campaigns.journal import notifications
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import Character, Event
from campaigns.presenters.jinja import build_url
from campaigns.presenters.snapshot import (
    LOG_LENGTH,
    AudienceSnapshot,
    CrewSnapshot,
    get_snapshot,
    render_event,
)
from campaigns.procedures.turns import list_turns
from campaigns.queries import history, rolls

MAX_HELPER_OPTIONS = 12
NO_CHANGE_MESSAGE = "That changed nothing."


class CrewPageContext(PageContext):
    MAX_MISSED_EVENTS = 200

    def __init__(self, request: HttpRequest, access: CrewAccess) -> None:
        super().__init__(request)
        self.access = access
        self.campaign = access.member.campaign
        self.is_gm = access.is_gm
        self.shows_odds = self.is_gm or self.campaign.show_odds
        revision = self.campaign.revision if self.is_gm else self.campaign.public_revision
        # Changes whenever the content of this viewer's pages may have changed.
        self.version = f"{revision}{'p' if access.as_player else ''}"
        self.client_version = request.headers.get(notifications.AFTER_HEADER)

    @cached_property
    def snapshot(self) -> CrewSnapshot:
        if self.post_data is not None:
            # Bypass the cache: the POST's transaction may still roll back.
            return CrewSnapshot(self.access.crew_id, None)
        return get_snapshot(self.access.crew_id, self.campaign)

    @property
    def visible(self) -> AudienceSnapshot:
        return self.snapshot.visible[self.is_gm]

    @property
    def state(self) -> CrewState:
        return self.snapshot.state

    @cached_property
    def can_act(self) -> bool:  # type: ignore[override]
        is_read_only = self.campaign.archived or self.state.crew.retired
        return not is_read_only and self.access.can_act(self.state)

    @cached_property
    def can_spend(self) -> bool:
        return self.can_act and self.access.can_decide_money(self.state)

    @cached_property
    def own_characters(self) -> list[Character]:
        """The characters that the viewer plays in this crew. Empty if the page is read-only."""
        return [
            character
            for character in self.state.characters
            if self.can_act and self.access.plays_character(character)
        ]

    @cached_property
    def turn_text(self) -> str:  # type: ignore[override]
        """The text of the viewer's first pending turn, or "" if there is none."""
        if not self.can_act:
            return ""
        return next(list_turns(self.access, self.snapshot.prompt, self.snapshot.calls), "")

    def list_open_rolls(self) -> list[rolls.OpenRoll]:
        """Return the open rolls that the viewer can edit, newest first."""
        if not self.can_act:
            return []
        open_rolls = rolls.list_open_rolls(
            self.state, self.own_characters, self.access.member.pk, gm=self.is_gm
        )
        return [roll for roll in open_rolls if roll.is_editable_by(self.access)]

    def list_helper_options(self, support_request: rolls.SupportRequest) -> list[rolls.TraitChecks]:
        """Return trait checks for the characters that the viewer can roll Support with.

        The viewer's characters come first. A GM also gets the others, unassigned ones first.
        """
        candidates = [
            helper for helper in support_request.available_helpers if helper in self.own_characters
        ]
        if self.is_gm and self.can_act:
            candidates += sorted(
                support_request.available_helpers, key=lambda helper: bool(helper.player_id)
            )
        helpers = list(dict.fromkeys(candidates))[:MAX_HELPER_OPTIONS]
        return [rolls.build_trait_checks(self.state, helper, supporting=True) for helper in helpers]

    def build_url(self, name: str, *args: object) -> str:
        return build_url(name, self.access.crew_id, *args)

    def encode_preconditions(self, subjects: Iterable[str]) -> str:
        """Encode the facts of `subjects` as JSON, for `check_preconditions` to compare."""
        return msgspec.json.encode(
            {subject: self.visible.get_facts(subject) for subject in subjects}
        ).decode()

    def render_events(self, events: Iterable[Event]) -> Markup:
        return Markup("").join(render_event(event, self.access.crew_id) for event in events)

    @property
    def log_events(self) -> list[Event]:
        """The latest events, extended back to the revision in `SINCE_HEADER` if it is older."""
        events = self.visible.events
        since_match = re.match(
            r"[0-9]{1,9}", self.request.headers.get(notifications.SINCE_HEADER, "")
        )
        if (
            since_match
            and len(events) == LOG_LENGTH
            and events[-1].revision > int(since_match[0]) + 1
        ):
            crew = self.state.crew
            missed_events = history.list_recent_events(
                crew, gm=self.is_gm, limit=self.MAX_MISSED_EVENTS, revision__gt=int(since_match[0])
            )
            return max(missed_events, events, key=len)
        return events

    @property
    def tabs(self) -> list[tuple[str, str]]:
        economy_tabs = ["manifest", "ledger"] if self.campaign.uses_cash else ["roster", "history"]
        labels = {"roster": "Crew", "menu": "More"}
        url_names = ["bridge", "dice", *economy_tabs, "menu"]
        return [(name, labels.get(name, name.capitalize())) for name in url_names]

    @property
    def full_load_urls(self) -> list[str]:
        """URLs that need a full page load: downloads, and pages with their own scripts."""
        cash_url_names = ("ledger_csv",) if self.campaign.uses_cash else ()
        return [self.build_url(name) for name in ("export", "charts", *cash_url_names)]

    @property
    def newest_page_url(self) -> str:
        """This page's URL with its filters, and without its pagination cursor."""
        query = self.request.GET.copy()
        query.pop("before", None)
        return f"{self.request.path}?{query.urlencode()}".removesuffix("?")

    def render(self, template: str, **context: Any) -> HttpResponse:
        """Render `template` as a live page, which long-polls its own URL for updates."""
        context |= {"screen": self, "state": self.state}
        return render_live_page(self.request, template, context, self._get_status_code(context))

    def render_form(
        self, form: BaseForm, template: str = "crew/form.html", **context: Any
    ) -> HttpResponse:
        defaults = {"intro": "", "button": "Save", "back": "bridge", "correct": None, "shows": ()}
        return self.render(template, form=form, **defaults | context)

    def redirect_to(
        self, url_name: str = "bridge", *args: object, stay: bool = False
    ) -> SuccessRedirect:
        """Redirect to `url_name`, with the text of this request's last event as the message."""
        event_text = history.get_latest_event_text(self.campaign.pk, self.campaign.revision)
        return SuccessRedirect(
            self.build_url(url_name, *args),
            event_text or NO_CHANGE_MESSAGE,
            stay=stay,
            logged=bool(event_text),
        )
