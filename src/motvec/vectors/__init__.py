"""Word vectors: their queries, their storage and other tools' formats. NumPy is all it needs.

Start with `queries.Vectors`, which wraps the arrays of `contents.Contents`, and `loading.load`.
"""
