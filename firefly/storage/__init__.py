"""Persistence: the data directory, database settings, migrations and backups."""
