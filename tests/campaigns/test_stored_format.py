import json
import subprocess
import sys

from campaigns import upgrades
from tests import stored_format
from tests.servers import ROOT, build_environment

CHANGED_CONSTANTS_SCRIPT = """
import json, django
from rules import business, dice, jobs, space
from tests import stored_format
business.REPAYMENT_COUNT, dice.STARTING_BENNIES, dice.DEFAULT_TARGET = 4, 1, 5
jobs.SEARCHES_PER_LANDING, jobs.DEFAULT_COMMISSION, jobs.DOSES_PER_TON = 2, 5, 4
space.DEFAULT_HOLD_TONS, space.DEFAULT_CABIN_COUNT = 50, 2
django.setup()
print(json.dumps(stored_format.describe_format()))
"""


def load_recorded_format():
    return json.loads(stored_format.get_record_path(upgrades.VERSION).read_text(encoding="utf-8"))


def test_format_matches_record_of_current_version():
    assert stored_format.describe_format() == load_recorded_format(), (
        "What is stored has changed. Write its upgrade, then run `python -m tests.stored_format`."
    )
    assert list(upgrades.UPGRADES) == list(range(1, upgrades.VERSION))


def test_stored_limits_are_independent_of_rule_constants():
    env = build_environment(DJANGO_SETTINGS_MODULE="tests.settings")
    output = subprocess.check_output(
        [sys.executable, "-c", CHANGED_CONSTANTS_SCRIPT], env=env, cwd=ROOT
    )
    assert json.loads(output) == load_recorded_format()
