"""Near-duplicate documents and repeated lines, found through files."""
