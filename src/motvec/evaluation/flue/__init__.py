"""Vectors scored on four tasks of FLUE, by training the paper's networks on them.

Start at `runner`: `data` reads a task, `encoding` turns it into ids, `training` fits one of the
`networks`, and `metrics` scores its predictions.
"""
