"""What the command line must know about scoring before it imports NumPy."""

RESTRICT = 300_000  # as gensim 4, so that figures compare with published ones
