"""Continued training of a model on a domain's text. Start at `pipeline.py`."""
