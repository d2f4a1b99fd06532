import json

import pytest

from campaigns.actions import jobs, undo, worlds
from campaigns.journal.action import normalize_search_text
from campaigns.journal.state import CrewState
from campaigns.models import Job, LedgerEntry, Loan
from campaigns.queries.contacts import get_contact_history
from campaigns.upgrades import upgrade_row
from tests import campaign_summary
from tests.campaign_files import import_campaign
from tests.campaigns.helpers import VERSION_1_PATH, count_search_results, get_contacts_by_name


def build_scored_answer(total):
    outcome = {"total": total, "success": total >= 4, "raises": 0, "critical": False}
    return {"faces": [], "outcome": outcome}


@pytest.mark.parametrize(
    ("kind", "answers", "label"),
    [
        ("sell", [build_scored_answer(4), build_scored_answer(3)], "The profit die"),
        (
            "sell",
            [
                build_scored_answer(2),
                build_scored_answer(3),
                build_scored_answer(3),
                build_scored_answer(5),
            ],
            "The loss die",
        ),
        ("roll_job", [{"faces": [3, 1], "outcome": None}], "Steerage passengers"),
        ("roll_job", [{"faces": [3, 2], "outcome": None}], "Second-class passengers"),
    ],
)
def test_version_1_procedure_resumes_at_its_prompt(db, kind, answers, label):
    document = json.loads(
        (campaign_summary.FORMATS_DIRECTORY / "campaign-1-busy.json").read_bytes()
    )
    procedure = next(procedure for procedure in document["procedures"] if procedure["kind"] == kind)
    procedure.update(stored={"answers": answers}, roller_id=None)
    crews = campaign_summary.summarize_current_state(
        import_campaign(json.dumps(document).encode()).member.campaign_id
    )["crews"]
    assert crews[document["crews"][procedure["crew_id"] - 1]["name"]]["question"][0] == label


def test_undo_skips_prepared_jobs_of_version_1_file(db):
    access = import_campaign(
        (campaign_summary.FORMATS_DIRECTORY / "campaign-1-busy.json").read_bytes()
    )
    undo.undo_action(access)
    assert [loan.name for loan in CrewState.load(access.crew_id).loans] == ["Bank of Osiris"]
    assert Job.objects.filter(title="The last word").exists()


def test_version_1_file_imports_excess_characters_and_undone_worlds(db):
    document = json.loads(VERSION_1_PATH.read_bytes())
    document["characters"] += [
        document["characters"][-1] | {"id": 100 + index} for index in range(101)
    ]
    document["worlds"] += [
        document["worlds"][0] | {"id": 100 + index, "void": True} for index in range(2500)
    ]
    access = import_campaign(json.dumps(document).encode())
    worlds.save_world(access, values={"name": "Miranda II", "region": "rim"})
    undo.undo_action(access)
    assert len(CrewState.load(access.crew_id).characters) == len(document["characters"]) > 100


def test_version_1_names_become_contacts_with_earnings(game):
    import_campaign(VERSION_1_PATH.read_bytes(), game.gm.member.user)
    paid_jobs = Job.objects.filter(status__in=["delivered", "sold"]).exclude(client="")
    assert {*paid_jobs.values_list("client", flat=True), Loan.objects.first().name} <= {
        *get_contacts_by_name()
    }
    earned = sum(
        get_contact_history(contact, gm=True, limit=9, before_job_id=None).earned
        for contact in get_contacts_by_name().values()
    )
    entries = LedgerEntry.objects.filter(kind__in=paid_jobs.values("kind"))
    assert earned == sum(entry.amount for entry in entries) > 0


def test_upgraded_event_has_same_search_text(game):
    game.accept_job(commission=10, illegal=True)
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    game.set_captain(admin="d10")
    game.play_month_end("5/1")
    for row in game.events.values():
        expected = row["words"]
        row["words"] = normalize_search_text(
            row["text"], row["actor"], *row["detail"].get("lines", ())
        )
        upgrade_row("event", row, 1)
        assert row["words"] == expected
    assert (
        count_search_results(game, "history", "640"),
        count_search_results(game, "history", "admin d10"),
    ) == (1, 1)
