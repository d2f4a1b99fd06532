"""Request handling that views share: access, idempotency, preconditions and error pages."""
