"""Extraction, shared among workers and cached in parts, so that a rerun does only what is new."""
