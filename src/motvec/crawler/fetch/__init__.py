"""Polite HTTP requests. `politeness` is the way in; `client` sends them."""
