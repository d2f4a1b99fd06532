"""Optimistic concurrency: reject a form if a value that its page displayed has changed."""

import msgspec

from campaigns.journal.state import CrewState
from campaigns.presenters.facts import Facts, get_facts
from rules.errors import ActionRejectedError

MAX_SUBJECT_COUNT = 10


def check_preconditions(state: CrewState, encoded_facts: str, *, gm: bool) -> None:
    """Raise `ActionRejectedError` if `encoded_facts` differs from the facts of `state`."""
    try:
        facts_by_subject = msgspec.json.decode(encoded_facts or "{}", type=dict[str, Facts])
    except msgspec.DecodeError as error:
        raise ActionRejectedError(
            "This form arrived garbled. Reload the page and try again.", code="form_malformed"
        ) from error
    changes = [
        f"{label}: {expected_facts[label]} → {current_value}"
        for subject, expected_facts in list(facts_by_subject.items())[:MAX_SUBJECT_COUNT]
        for label, current_value in get_facts(state, subject, gm=gm).items()
        if expected_facts.get(label, current_value) != current_value
    ]
    changes = list(dict.fromkeys(changes))
    if changes:
        raise ActionRejectedError(
            f"Nothing was done, because this changed first. {'. '.join(changes)}.",
            code="precondition_failed",
        )
