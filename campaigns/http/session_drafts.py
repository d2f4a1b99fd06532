from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from campaigns.journal.transactions import open_write_transaction
from campaigns.models import Character

# Holds the pasted stat block between the paste and preview pages. It is too long for a URL.
DRAFT_SESSION_KEY = "stat_block"
# Marks the draft as applied. The draft is kept, because an open preview still renders it.
DRAFT_USED_SESSION_KEY = "stat_block_used"


def delete_session_drafts(campaign_id: int) -> None:
    """Remove the stat blocks pasted for this campaign's characters from every session."""
    characters = Character._base_manager.filter(crew__campaign=campaign_id)
    character_ids = {str(pk) for pk in characters.values_list("pk", flat=True)}
    store = SessionStore()
    for session_key, encoded in list(Session.objects.values_list("pk", "session_data")):
        data = store.decode(encoded)
        if character_ids.intersection(data.pop(DRAFT_SESSION_KEY, ())):
            with open_write_transaction():
                unchanged = Session.objects.filter(pk=session_key, session_data=encoded)
                unchanged.update(session_data=store.encode(data))
