"""The house rules as lookup tables and pure functions. This package does not import Django."""
