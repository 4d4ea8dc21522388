"""Archives and files to a corpus: sources, extraction, duplicates, shards."""
