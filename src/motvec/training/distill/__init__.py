"""A transformer teaches the word vectors. Start at `pipeline.py`."""
