"""Defaults that the command line shows without importing NumPy."""

RESTRICT = 300_000  # as gensim 4, so that figures compare with published ones
