"""One page: its text and its language."""
