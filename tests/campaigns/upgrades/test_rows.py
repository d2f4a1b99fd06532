from campaigns.upgrades.rows import Upgrade


def fold_into_edges(row):
    if "edge" in row:
        row["edges"] = ["administrator"] * row.pop("edge")


def test_reshape_function_applies_to_rows_and_undo_records():
    upgrade = Upgrade(
        added_columns={"character": {"wounds": 0}}, column_rewrites={"character": fold_into_edges}
    )
    row = {"name": "Flint", "edge": True}
    changes = [
        {"model": "character", "id": 1, "fields": {"edge": [False, True], "name": ["A", "B"]}},
        {"model": "character", "id": 1, "fields": {"void": [True, False]}},
        {"model": "ship", "id": 1, "fields": {"edge": [False, True]}},
    ]
    upgrade.upgrade_row("character", row)
    upgrade.upgrade_row("event", {"changes": changes})
    assert row == {"name": "Flint", "edges": ["administrator"], "wounds": 0}
    assert [change["fields"] for change in changes] == [
        {"edges": [[], ["administrator"]], "name": ["A", "B"]},
        {"void": [True, False]},
        {"edge": [False, True]},
    ]
