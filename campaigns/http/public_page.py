from campaigns.models import Event, Topic, Wall
from campaigns.presenters.snapshot import get_snapshot

ADMINISTRATIVE_TOPICS = (Topic.TABLE, Topic.LOG)


class PublicPageContext:
    """A read-only substitute for `CrewPageContext`, with public data and no `CrewAccess`."""

    turn_text = ""

    def __init__(self, wall: Wall) -> None:
        self.campaign = wall.crew.campaign
        self.snapshot = get_snapshot(wall.crew_id, self.campaign)
        self.state, self.visible = self.snapshot.state, self.snapshot.visible[False]

    def is_featured(self, event: Event) -> bool:
        """Return whether to feature `event`. During a procedure, only its events and rolls are."""
        if procedure := self.state.procedure:
            return event.action == procedure.action or event.topic in (Topic.ROLL, Topic.CALL)
        return event.topic not in ADMINISTRATIVE_TOPICS
