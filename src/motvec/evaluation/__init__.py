"""Vectors to scores: analogies, word pairs and classification. Start at `pipeline`."""
