"""Run the JSON examples in tests/examples, or in the directory that $EXAMPLES names."""

import json
import os
from pathlib import Path

import pytest

from tests.example_runner import ExampleRunner

EXAMPLES_DIRECTORY = Path(os.environ.get("EXAMPLES") or Path(__file__).parent / "examples")
CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(EXAMPLES_DIRECTORY.glob("*.json"))
    for case in json.loads(path.read_bytes())
]
assert CASES, f"No examples found in directory={EXAMPLES_DIRECTORY}"


@pytest.mark.parametrize("case", CASES)
def test_example_steps_produce_expected_values(db, case):
    runner = ExampleRunner(**case)
    for step_number, step in enumerate(case["steps"], 1):
        try:
            runner.run_step(**step)
        except Exception as error:
            error.add_note(f"Step {step_number}: {json.dumps(step)}")
            raise
