"""Version 3 ties a waiting roll to a member's id instead of a display name."""

from typing import Any

from campaigns.upgrades.rows import Row, Upgrade


def _drop_helper_names(preparation: Row) -> None:
    for helper in preparation.get("helpers", ()):
        del helper["rolled_by"]


def _upgrade_procedure(row: Row) -> None:
    row["stored"].pop("rolled_by", None)
    _drop_helper_names(row["stored"].get("preparation", {}))


def _upgrade_call(row: Row) -> None:
    del row["called_by"]
    _drop_helper_names(row["prepared"])


def link_members(apps: Any, schema_editor: Any) -> None:
    """Resolve stored display names to members. A campaign file has no members, so it skips this."""

    def get_rows(model_name: str) -> Any:
        manager = apps.get_model("campaigns", model_name)._base_manager
        return manager.using(schema_editor.connection.alias)

    members = get_rows("membership").values_list("pk", "campaign", "user__name")
    for member_id, campaign_id, name in list(members):
        for rows in (
            get_rows("event").filter(campaign=campaign_id, actor=name),
            get_rows("call").filter(crew__campaign=campaign_id, called_by=name),
        ):
            rows.update(member_id=member_id)
        for procedure in get_rows("procedure").filter(crew__campaign=campaign_id):
            if procedure.stored.get("rolled_by") == name:
                get_rows("procedure").filter(pk=procedure.pk).update(member_id=member_id)


upgrade_2_to_3 = Upgrade(row_rewrites={"procedure": _upgrade_procedure, "call": _upgrade_call})
