"""Installations of each size, and timed requests to them."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from contextlib import nullcontext

from django.urls import reverse

from tests.bench.report import measure_time
from tests.servers import ROOT, Server, build_environment, create_temporary_postgres

BENCH_ENVIRONMENT = {
    "DJANGO_SETTINGS_MODULE": "tests.bench.settings",
    "FIREFLY_ACTIONS_PER_MINUTE": "1000000",
}
HISTORY_TABLES = ("events", "ledger", "purses", "jobs", "loans", "voyages", "nights")


def run_seed(seed_name, data_directory, database_url=""):
    env = build_environment(
        database_url, FIREFLY_DATA=str(data_directory), DJANGO_SETTINGS_MODULE="firefly.settings"
    )
    command = [sys.executable, "-m", "tests.bench.seed", seed_name]
    return subprocess.run(command, env=env, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def repeat_history(campaign_export, repeat_count):
    """Return `campaign_export` with its history repeated `repeat_count` times."""
    export = json.loads(campaign_export)
    (crew,) = export["crews"]
    offsets = {"revision": len(export["events"]), "month": crew["month"], "day": crew["day"]}
    offsets |= dict.fromkeys(["action", "undone_by"], offsets["revision"])
    counts = {"job": len(export["jobs"]), "loan": len(export["loans"])}
    cash = crew["cash"]
    purses = {character["id"]: character["purse"] for character in export["characters"]}
    counts["voyage"] = len(export["voyages"])
    for table in HISTORY_TABLES:
        export[table] = []
    for repetition in range(repeat_count):
        copy, is_past = json.loads(campaign_export), repetition < repeat_count - 1
        for row in (*copy["events"], *copy["ledger"], *copy["purses"]):
            row |= {
                name: row[name] + repetition * offset
                for name, offset in offsets.items()
                if row.get(name)
            }
            if "undoes" in row.get("detail", ()):
                row["detail"]["undoes"] += repetition * offsets["revision"]
            for change in row.get("changes", ()):
                change["id"] += repetition * counts.get(change["model"], 0)
        for night in copy["nights"]:
            night["id"] = night["number"] = repetition + 1
            night["first_revision"] += repetition * offsets["revision"]
            night["last_revision"] += repetition * offsets["revision"]
            night["began_at"] = night["last_at"] = "2020-01-01T20:00:00Z"
        for entry in copy["ledger"]:
            entry["balance"] += repetition * cash
        for entry in copy["purses"]:
            entry["balance"] += repetition * purses[entry["character_id"]]
        for voyage in copy["voyages"]:
            voyage["id"] += repetition * counts["voyage"]
        for job in copy["jobs"]:
            job["paid_revision"] = (
                job["paid_revision"] and job["paid_revision"] + repetition * offsets["revision"]
            )
            job["id"] += repetition * counts["job"]
            if is_past and job["status"] in ("offered", "aboard"):
                job["status"] = "lost"
        for loan in copy["loans"]:
            loan["id"] += repetition * counts["loan"]
            if is_past:
                loan |= {"boost": 0, "repayments": 0}
        for table in HISTORY_TABLES:
            export[table] += copy[table]
    for name, offset in {"month": "month", "day": "day", "month_began": "day"}.items():
        crew[name] += (repeat_count - 1) * offsets[offset]
    crew["cash"] *= repeat_count
    for character in export["characters"]:
        character["purse"] *= repeat_count
    return json.dumps(export).encode()


class Site:
    """A server with one campaign, imported from `export` or newly created."""

    def __init__(self, stack, data_directory, postgres_url, export=None, **settings):
        self.database_url = stack.enter_context(
            create_temporary_postgres(postgres_url) if postgres_url else nullcontext("")
        )
        self.server = stack.enter_context(
            Server(data_directory, database_url=self.database_url, **BENCH_ENVIRONMENT, **settings)
        )
        self.durations, self.query_counts = defaultdict(list), defaultdict(list)
        self.gm, elapsed_ms = measure_time(self.server.create_host)
        self.durations["POST set_up"].append(elapsed_ms)
        # If true, each GET follows a change, so that nothing is cached.
        self.is_cold_cache = False
        self.ids = {"crew_id": 1, "campaign_id": 1}
        if export:
            response, self.import_duration = measure_time(
                lambda: self.gm.upload_file("/campaigns/import/", export)
            )
            assert response.status == 302, response.text
        else:
            self.gm.create_campaign(hands="Sparrow\nGasket")

    def build_path(self, name, *args):
        crew = [] if name.startswith("admin:") or name in URL_NAMES_WITHOUT_CREW else [1]
        return reverse(name, args=[*crew, *args])

    def record_request(self, label, request, status):
        response, elapsed_ms = measure_time(request)
        assert response.status == status, (
            label,
            response.status,
            re.findall('role="alert".*|<h1>.*\n.*', response.text),
        )
        self.durations[label].append(elapsed_ms)
        self.query_counts[label].append(int(response.headers["Queries"]))
        return response

    def invalidate_caches(self):
        """Change the campaign, so that the next page is not served from a cache."""
        self.gm.post(self.build_path("tray"), expression="d6")

    def get(self, name, *args, query="", http_client=None):
        path = self.build_path(name, *args) + query
        if self.is_cold_cache:
            self.invalidate_caches()
        return self.record_request(
            f"GET {name}{query}", lambda: (http_client or self.gm).get(path), 200
        )

    def post(self, name, /, *args, http_client=None, status=302, **form):
        path = self.build_path(name, *args)
        return self.record_request(
            f"POST {name}", lambda: (http_client or self.gm).post(path, **form), status
        )

    def find_last_match(self, pattern, name, *args):
        """Return the last match of `pattern` on a page. The request is not timed."""
        return re.findall(pattern, self.gm.get(self.build_path(name, *args)).text)[-1]

    @property
    def prompt_number(self):
        return self.find_last_match(r'name="question" value="(\d+)"', "bridge")


URL_NAMES_WITHOUT_CREW = {
    *("home", "sign_in", "sign_out", "account", "host", "healthz", "join", "set_password"),
    *("new_campaign", "import_campaign", "delete_campaign", "allow_creating", "account_link"),
    *("sign_in_to_join", "remove_account", "host_archive", "wall", "web_manifest"),
}
