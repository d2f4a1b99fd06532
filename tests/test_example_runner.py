import pytest

from tests.example_runner import ExampleRunner


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ({"do": "juggle"}, AttributeError),
        ({"do": "spend", "on": "hire", "twice": True}, TypeError),
        ({"do": "spend", "on": "hire", "expect": {"luck": 1}}, KeyError),
        ({"do": "spend", "on": "hire", "expect": {"die": "d6"}}, AssertionError),
        ({"do": "spend", "on": "hire", "refused": True}, AssertionError),
    ],
)
def test_runner_fails_on_unknown_step_or_wrong_expectation(db, step, error):
    with pytest.raises(error):
        ExampleRunner("case", [step]).run_step(**step)
