"""The explorer: an HTTP API over models and indexes, and the page in `static/` that uses it.

Start with `server.serve`. `api` and `embeddings` have the public routes, and `pages` those of the
page alone.
"""
