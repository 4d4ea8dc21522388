"""French normalisation and tokens: the one definition of a word."""
