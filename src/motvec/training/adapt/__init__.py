"""Further training of a model on a domain's text."""
