"""Phrases as single ids: the user's terms, a model's, and learnt collocations."""
