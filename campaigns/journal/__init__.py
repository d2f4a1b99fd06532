"""The write path: locking, permissions, crew state, event logging and change notification."""
