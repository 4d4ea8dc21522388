"""Phrases as single ids: terms, a model's own, and learnt collocations. Start at `joining.py`."""
