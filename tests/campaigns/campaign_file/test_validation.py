import json

import pytest

from tests.campaign_files import export_campaign, import_campaign
from tests.campaigns.helpers import VERSION_1_PATH, book_reward
from tests.factories import UserFactory
from tests.game import dump_database
from tests.rejections import raises_rejection


def build_change_appender(model, fields, id=1):
    return lambda document: document["events"][0]["changes"].append(
        {"model": model, "id": id, "fields": fields}
    )


def build_row_updater(state, index, **values):
    return lambda document: document[state][index].update(values)


@pytest.mark.parametrize(
    ("edit", "code", "message_values"),
    [
        (lambda document: document.update(version=99), "file_version_unsupported", [99]),
        (lambda document: document.update(format="other"), "file_format_unknown", []),
        (lambda document: document.update(users=[]), "file_value_invalid", ["`users`"]),
        (lambda document: document["events"].pop(3), "file_event_order", ["event 4"]),
        (lambda document: document["ledger"].pop(), "file_cash_mismatch", []),
        (lambda document: document["ships"].clear(), "file_reference_missing", []),
        (
            lambda document: document["worlds"].append(document["worlds"][0]),
            "file_duplicate_id",
            [],
        ),
        (build_row_updater("ledger", 1, amount=1), "file_balance_mismatch", ["ledger[1]"]),
        (build_row_updater("crews", 0, world_id=999), "file_reference_missing", ["World 999"]),
        (build_row_updater("crews", 0, die="d7"), "file_value_invalid", ["crews[0].die"]),
        (build_row_updater("crews", 0, name="a\0"), "file_has_nul", []),
        (build_row_updater("crews", 0, day=2**40), "file_value_invalid", ["crews[0].day"]),
        (build_row_updater("characters", 0, player_id=1), "file_value_invalid", ["`player_id`"]),
        (build_row_updater("ships", 0, hold_tons=1), "hold_full", [1]),
        (
            build_row_updater("procedures", 0, kind="mutiny"),
            "file_version_mismatch",
            ["procedures[0]", 1],
        ),
        (
            build_row_updater("events", 2, detail={"roll": [1]}),
            "file_version_mismatch",
            ["events[2]", 1],
        ),
        (build_row_updater("procedures", 0, action=999), "file_reference_missing", ["event 999"]),
        (lambda document: document["loans"].append(7), "file_value_invalid", ["`int`", "loans"]),
        (
            lambda document: document["worlds"].extend(
                [document["worlds"][0] | {"id": 100 + index} for index in range(2000)]
            ),
            "file_row_limit",
            ["2,000", "worlds"],
        ),
        (build_change_appender("user", {"is_host": [True, False]}), "file_change_forbidden", []),
        (
            build_change_appender("membership", {"is_gm": [True, False]}),
            "file_change_forbidden",
            [],
        ),
        (build_change_appender("character", {"player_id": [1, None]}), "file_change_forbidden", []),
        (build_change_appender("character", {"crew_id": [2, 1]}), "file_change_forbidden", []),
        (build_change_appender("crew", {"cash": [9, 0]}), "file_change_forbidden", []),
        (
            build_change_appender("crew", {"die": ["d6", "d8"]}, id=2),
            "file_reference_missing",
            ["Crew 2"],
        ),
        (
            build_change_appender("crew", {"world_id": [999, 1]}),
            "file_reference_missing",
            ["World 999"],
        ),
        (build_change_appender("crew", {"month": [[[1]], 1]}), "file_value_invalid", ["month"]),
    ],
)
def test_inconsistent_file_is_rejected_and_imports_nothing(db, edit, code, message_values):
    user, document = UserFactory(may_create=True), json.loads(VERSION_1_PATH.read_bytes())
    edit(document)
    before = dump_database()
    with raises_rejection(code, *message_values):
        import_campaign(json.dumps(document).encode(), user)
    assert dump_database() == before


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ({"number": 2}, "file_night_order"),
        ({"first_revision": 0}, "file_night_order"),
        ({"last_revision": 99}, "file_reference_missing"),
        ({"began_at": "0001-01-01T00:00:00+05:00"}, "file_date_invalid"),
    ],
)
def test_file_with_invalid_night_is_rejected(game, edit, code):
    book_reward(game)
    document = json.loads(export_campaign(game.campaign_id))
    document["nights"][0] |= edit
    with raises_rejection(code, "nights[0]"):
        import_campaign(json.dumps(document).encode())
