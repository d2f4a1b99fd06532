"""Sends a crew's public history to its Discord channel."""
