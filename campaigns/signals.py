from django.dispatch import Signal

# Sent before a campaign is deleted, outside any transaction, so that a receiver can back up.
before_deletion = Signal()
