"""Data and markup for templates."""
