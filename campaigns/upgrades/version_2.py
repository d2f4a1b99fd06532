"""Version 2 stores the verdict of each roll, the prompt of each answer, and Edges.

The constants here are version 1's rules. Do not update them when the rules change.
"""

import unicodedata
from collections.abc import Callable, Iterable
from itertools import chain

from campaigns.upgrades.rows import Row, Upgrade
from campaigns.upgrades.version_2_nights import derive_nights

RAISE_MARGIN = 4
# The dice for the amount of a job, by its row in the table. Salvage, in row 3, had none.
AMOUNT_DICE = {1: "d8 d8", 2: "d6 d6", 4: "d10"}
SINGLE_PROMPTS = {
    "network": "networking",
    "find_buyer": "networking",
    "haggle_price": "haggle",
    "haggle_commission": "haggle",
}


def _build_verdict(check: Row, throw: Row) -> Row:
    trait_total, wild_total = sum(throw["trait"]), sum(throw["wild"])
    bonus = check["die"]["bonus"] + sum(modifier["value"] for modifier in check["modifiers"])
    total = max(trait_total, wild_total) + bonus
    critical = throw["trait"] == throw["wild"] == [1]
    success = total >= check["target"] and not critical
    raises = (total - check["target"]) // RAISE_MARGIN if success else 0
    outcome = {"total": total, "success": success, "raises": raises, "critical": critical}
    return {"wild_kept": wild_total > trait_total, "bonus": bonus, "outcome": outcome}


def _upgrade_trait_roll(roll: Row) -> None:
    roll["verdicts"] = [_build_verdict(roll["check"], throw) for throw in roll["throws"]]
    for reroll in roll["throws"][1:]:
        reroll["benny"] = True
    outcomes = [verdict["outcome"] for verdict in roll["verdicts"]]
    totals = [outcome["total"] for outcome in outcomes]
    roll["counts"] = len(totals) - 1 if outcomes[-1]["critical"] else totals.index(max(totals))


def _list_sale_prompts(answers: list[Row]) -> list[str]:
    scores = [answer["outcome"]["success"] + answer["outcome"]["raises"] for answer in answers]
    names = [
        f"{'buyer' if index % 2 else 'sale'} {index // 2 + 1}" for index in range(len(answers) + 1)
    ]
    if scores and len(scores) % 2 == 0 and scores[-1] != scores[-2]:
        names[-1] = "profit d6"
    return names


def _list_prompts(kind: str, facts: Row, answers: list[Row]) -> list[str]:
    """Return the names of version 1's prompts, in order, at least up to the open one."""
    if kind == "month_end":
        return ["conditions d6 d6", "test", *["hold"] * facts["cargo_hold"], "losses"]
    if kind == "roll_job":
        table_rows = [min(answer["faces"][1] + facts["raises"], 4) for answer in answers]
        return ["job d3 d4", *(f"amount {AMOUNT_DICE[table_row]}" for table_row in table_rows)]
    if kind in ("roll_tons", "roll_doses"):
        return ["amount d10"]
    return _list_sale_prompts(answers) if kind == "sell" else [SINGLE_PROMPTS[kind]]


def _upgrade_procedure(row: Row) -> None:
    progress = row["stored"]
    answers = progress.get("answers", [])
    prompt_names = _list_prompts(row["kind"], row["facts"], answers)
    for answer, prompt_name in zip(answers, prompt_names, strict=False):
        answer["question"] = prompt_name
    progress["question"] = prompt_names[len(answers)]
    if (modifier := progress.pop("modifier", None)) and modifier["value"]:
        adjustment = {"modifier": modifier | {"source": "situation"}}
        progress["preparation"] = {"adjustments": [adjustment]}
    if progress.get("roll"):
        _upgrade_trait_roll(progress["roll"])


def _build_extra_search_text(detail: Row) -> str:
    """Return the search text that version 2 adds: modifier names and receipt lines."""
    texts = []
    if roll := detail.get("roll"):
        texts += [modifier["name"] for modifier in roll["check"]["modifiers"]]
    if receipt := detail.get("receipt"):
        lines = [*receipt["earnings"], receipt["commission"], *receipt["taxes"]]
        texts += [f"{line['label']} {line['amount']:,}p" for line in lines if line]
        texts.append(f"{sum(line['amount'] for line in receipt['earnings']):,}p")
    return unicodedata.normalize("NFKC", "".join(f" {text}" for text in texts)).casefold()


def _upgrade_event(row: Row) -> None:
    if row["detail"].get("roll"):
        _upgrade_trait_roll(row["detail"]["roll"])
    # A campaign file omits `words`, which the import recomputes.
    if "words" in row:
        row["words"] += _build_extra_search_text(row["detail"])
    # In version 2, undo skips every secret event, including those of prepared jobs.
    if row["secret"]:
        row["undoable"] = False


def _upgrade_character(row: Row) -> None:
    if "business_administrator" in row:
        row["edges"] = ["Business Administrator"] * row.pop("business_administrator")


def _upgrade_crew(row: Row) -> None:
    # The prompt counter only detects stale forms, so version 2 files omit it.
    row.pop("step", None)


def _upgrade_job(row: Row) -> None:
    receipt_revisions = [revision for label, revision in row["rolls"] if label == "The receipt"]
    row["paid_revision"] = receipt_revisions[-1] if receipt_revisions else None


def _derive_contacts(get_rows: Callable[[str], Iterable[Row]]) -> dict[str, list[Row]]:
    """Build contact and alias rows from the names on accepted jobs and on loans."""
    unaccepted_statuses = ("prepared", "offered", "declined", "lapsed")
    jobs = (row for row in get_rows("job") if row["status"] not in unaccepted_statuses)
    contacts: dict[tuple[int, str], Row] = {}
    aliases: dict[tuple[int, str], Row] = {}
    for row in chain(jobs, get_rows("loan")):
        crew_id, name = row["crew_id"], row.get("client") or row.get("name")
        if name and not row["void"] and (crew_id, name) not in aliases:
            key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
            shared_values = {"void": False, "crew_id": crew_id, "name": name}
            contact_values = {
                "id": len(contacts) + 1,
                "world_id": row.get("origin_id"),
                "retired": False,
            }
            contact = contacts.setdefault((crew_id, key), shared_values | contact_values)
            aliases[crew_id, name] = shared_values | {
                "id": len(aliases) + 1,
                "contact_id": contact["id"],
                "key": key,
            }
    return {"contact": [*contacts.values()], "alias": [*aliases.values()]}


upgrade_1_to_2 = Upgrade(
    added_columns={
        "campaign": {"helpers": 1, "players_land": True},
        "world": {"bearing": None, "depth": None},
        "crew": {"bennies_reset": 0, "retired": False}
        | {"bound_for_id": None, "departed_day": 0, "arrival_day": 0, "turned_at": None},
        "ship": {"bobble_heads": False},
        "job": {"pitch": "", "waits_at_id": None, "accepted_day": None}
        | {"chance_find": False, "raises": 0, "buyer": "", "paid_revision": None},
        "note": {"world_id": None, "contact_id": None},
        "character": {"traits": [], "own_edges": [], "wounds": 0, "fatigue": 0}
        | {"purse": 0, "parts": None},
        "procedure": {"undone_by": None},
    },
    column_rewrites={"character": _upgrade_character},
    row_rewrites={
        "crew": _upgrade_crew,
        "procedure": _upgrade_procedure,
        "event": _upgrade_event,
        "job": _upgrade_job,
    },
    derive_tables=lambda get_rows: (
        _derive_contacts(get_rows) | {"night": derive_nights(get_rows("event"))}
    ),
)
