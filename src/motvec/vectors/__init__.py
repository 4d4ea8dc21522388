"""Vectors and their queries, the model folder, and other tools' formats."""
