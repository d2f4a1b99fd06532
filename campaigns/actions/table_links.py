"""Links that the GM pins for all members. These actions are not undoable."""

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.models import TableLink
from campaigns.queries.table_links import get_pinned_links
from rules.errors import ActionRejectedError

MAX_LINK_COUNT = 50


def pin_link(access: CrewAccess, *, title: str, address: str) -> None:
    with begin_action(access) as action:
        action.require_gm("pin a link")
        links = get_pinned_links(action.campaign.pk)
        if duplicate := links.filter(address=address).first():
            raise ActionRejectedError(
                f"That address is pinned already, as “{duplicate}”.", code="table_link_duplicate"
            )
        if (link_count := links.count()) >= MAX_LINK_COUNT:
            raise ActionRejectedError(
                f"Pinned links: {link_count}. The limit is {MAX_LINK_COUNT}, so unpin one first.",
                code="table_link_limit",
            )
        action.save_row(TableLink(campaign=action.campaign, title=title, address=address))
        action.log_announcement(f"“{title}” is pinned to the table's links, under More.")


def unpin_link(access: CrewAccess, *, link_id: int) -> None:
    with begin_action(access) as action:
        action.require_gm("unpin a link")
        link = get_pinned_links(action.campaign.pk).filter(pk=link_id).first()
        if link is None:
            raise ActionRejectedError("That link is gone.", code="table_link_not_found")
        action.update_row(link, void=True)
        action.log_announcement(f"“{link}” is unpinned from the table's links.")
