"""Defaults and limits that the command line shows, apart so that it starts without NumPy."""

from typing import Literal

MAX_QUERY_CHARACTERS = 20_000
EXPAND_TOP = 50
SHIFT_TOP = 20

SynonymFormat = Literal["solr", "meilisearch"]
