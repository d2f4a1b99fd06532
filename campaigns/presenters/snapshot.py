"""A per-crew cache of page data, computed lazily for the latest revision.

Threads share a snapshot, so its rows must not be mutated. Its content depends on the viewer only
through whether they are a GM.
"""

import threading
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import Any

from cachetools import LRUCache, cached
from django.db.models import Model
from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.journal.state import CrewState
from campaigns.models import Campaign, Character, Event, Job, Night, Note, TableLink, Topic
from campaigns.presenters import facts
from campaigns.presenters.world_map import WorldMap
from campaigns.procedures import prompts
from campaigns.procedures.haggling import DEAL_KINDS
from campaigns.queries import forecasts, history, nights, rolls
from campaigns.queries.port_call import PortCall, build_port_call
from campaigns.queries.secrets import get_notes, list_waiting_jobs
from campaigns.queries.table_links import get_pinned_links

LOG_LENGTH = 20
# Limits for the bridge's lists. The manifest and the roster are not truncated.
MAX_LISTED_JOBS = 8
MAX_LISTED_CHARACTERS = 12
SNAPSHOT_CACHE_SIZE = 256
EVENT_HTML_CACHE_SIZE = 4_000_000


def _get_event_cache_key(event: Event, crew_id: int) -> tuple[Any, ...]:
    return event.pk, event.at, event.undone_by, event.corrected_by, crew_id


@cached(
    LRUCache(EVENT_HTML_CACHE_SIZE, getsizeof=len), key=_get_event_cache_key, lock=threading.Lock()
)
def render_event(event: Event, crew_id: int) -> Markup:
    return Markup(render_to_string("parts/event.html", {"event": event, "crew_id": crew_id}))


def select_result_events(events: list[Event]) -> list[Event]:
    """Return the latest action's events, from its last character roll onward, oldest first."""
    result_events = []
    for event in takewhile(lambda candidate: candidate.action == events[0].action, events):
        result_events.append(event)
        if event.parsed_detail.roll and (event.character_id or not event.undoable):
            break
    return result_events[::-1]


class AudienceSnapshot:
    """The events, notes and facts that are visible to a GM if `gm`, or else to a player."""

    def __init__(self, state: CrewState, *, gm: bool) -> None:
        self.state, self.crew, self.gm = state, state.crew, gm
        self._facts: dict[str, facts.Facts] = {}

    @cached_property
    def events(self) -> list[Event]:
        return history.list_recent_events(self.crew, gm=self.gm, limit=LOG_LENGTH)

    @cached_property
    def result(self) -> list[Event]:
        return select_result_events(self.events)

    def get_facts(self, subject: str) -> facts.Facts:
        if subject not in self._facts:
            self._facts[subject] = facts.get_facts(self.state, subject, gm=self.gm)
        return self._facts[subject]

    @cached_property
    def notes(self) -> list[Note]:
        return list(get_notes(self.crew.pk, gm=self.gm))

    @cached_property
    def _notes_by_subject(self) -> dict[tuple[int | None, ...], list[Note]]:
        notes_by_subject: dict[tuple[int | None, ...], list[Note]] = {}
        for note in self.notes:
            subject = note.job_id, note.loan_id, note.world_id, note.contact_id
            notes_by_subject.setdefault(subject, []).append(note)
        return notes_by_subject

    def get_notes(self, *subject: Model | None) -> list[Note]:
        """Return the notes on `subject`: (job, loan, world, contact). All None means the crew."""
        return self._notes_by_subject.get(tuple(row.pk if row else None for row in subject), [])

    @cached_property
    def waiting_jobs(self) -> list[Job]:
        """Prepared jobs that wait at a world."""
        return list_waiting_jobs(self.crew.pk) if self.gm else []

    @cached_property
    def next_to_undo(self) -> Event | None:
        undoable_events = (
            event
            for event in self.events
            if event.crew_id and event.undoable and event.undone_by is None
        )
        return next(undoable_events, None) or history.get_next_undo(
            self.crew.campaign_id, self.crew.pk
        )

    @cached_property
    def next_to_redo(self) -> Event | None:
        if self.next_to_undo in self.events and all(
            event.topic != Topic.UNDO for event in self.events
        ):
            return None
        return history.get_next_redo(self.crew.campaign_id, self.crew.pk)

    @cached_property
    def next_campaign_redo(self) -> Event | None:
        return history.get_next_redo(self.crew.campaign_id, None)


class CrewSnapshot:
    def __init__(self, crew_id: int, version: object) -> None:
        self.crew_id, self.version = crew_id, version
        self._first_prompts: dict[tuple[str, int | None], prompts.OpenPrompt | None] = {}
        self._lot_forecasts: dict[int, forecasts.LotForecast] = {}

    @cached_property
    def state(self) -> CrewState:
        return CrewState.load(self.crew_id)

    @cached_property
    def visible(self) -> dict[bool, AudienceSnapshot]:
        return {gm: AudienceSnapshot(self.state, gm=gm) for gm in (False, True)}

    @cached_property
    def prompt(self) -> prompts.OpenPrompt | prompts.OutdatedPrompt | None:
        return prompts.get_open_prompt(self.state)

    @cached_property
    def calls(self) -> list[rolls.CallSummary]:
        return rolls.list_calls(self.state)

    def get_first_prompt(self, kind: str, job: Job | None = None) -> prompts.OpenPrompt | None:
        key = kind, job.pk if job else None
        if key not in self._first_prompts:
            self._first_prompts[key] = prompts.preview_first_prompt(self.state, *key)
        return self._first_prompts[key]

    @cached_property
    def actionable_jobs(self) -> list[Job]:
        """The jobs aboard that have an available action, most urgent first.

        The list has at most `MAX_LISTED_JOBS` + 1 items, so that a template can detect truncation.
        """
        urgent_jobs = [*self.port.due_jobs, *self.port.recoverable_jobs]
        jobs_aboard = sorted(self.state.jobs_aboard, key=lambda job: not job.buyer_found)
        negotiable_jobs = (
            job
            for job in jobs_aboard
            if job not in urgent_jobs
            and any(self.get_first_prompt(kind, job) for kind in DEAL_KINDS)
        )
        return list(islice(chain(urgent_jobs, negotiable_jobs), MAX_LISTED_JOBS + 1))

    @cached_property
    def listed_characters(self) -> list[Character]:
        """Up to `MAX_LISTED_CHARACTERS` characters in ID order, preferring those with players."""
        selected = sorted(self.state.characters, key=lambda character: not character.player_id)[
            :MAX_LISTED_CHARACTERS
        ]
        return sorted(selected, key=lambda character: character.pk)

    @cached_property
    def port(self) -> PortCall:
        return build_port_call(self.state)

    @cached_property
    def world_map(self) -> WorldMap:
        return WorldMap(self.state)

    @cached_property
    def seller(self) -> Character | None:
        return forecasts.get_best_seller(self.state)

    def get_lot_forecast(self, lot: Job) -> forecasts.LotForecast:
        if lot.pk not in self._lot_forecasts:
            self._lot_forecasts[lot.pk] = forecasts.forecast_lot(self.state, lot, self.seller)
        return self._lot_forecasts[lot.pk]

    @cached_property
    def night_needing_reset(self) -> Night | None:
        return nights.find_night_needing_reset(self.state, self.visible[False].events)

    @cached_property
    def links(self) -> list[TableLink]:
        return list(get_pinned_links(self.state.campaign.pk))

    @cached_property
    def status(self) -> Markup:
        context = {"state": self.state, "question": self.prompt, "calls": self.calls}
        return Markup(render_to_string("parts/status.html", context))


_snapshots: LRUCache[int, CrewSnapshot] = LRUCache(SNAPSHOT_CACHE_SIZE)
_lock = threading.Lock()


def get_snapshot(crew_id: int, campaign: Campaign) -> CrewSnapshot:
    version = campaign.revision, campaign.changed_at
    with _lock:
        if crew_id not in _snapshots or _snapshots[crew_id].version != version:
            _snapshots[crew_id] = CrewSnapshot(crew_id, version)
        return _snapshots[crew_id]
