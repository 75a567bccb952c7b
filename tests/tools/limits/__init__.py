"""Derives the tables of data/limits/apis and data/limits/identifiers. `record_limits.py` runs it."""
