"""CBOW and skip-gram with negative sampling, subwords and position weights."""
