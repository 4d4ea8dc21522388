"""The explorer: an HTTP API over some models, and the page in `static/` that uses it.

Start with `server.serve`. `api` has the public routes, and `pages` those of the page alone.
"""
