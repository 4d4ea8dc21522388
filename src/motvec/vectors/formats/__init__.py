"""Other tools' files: word2vec, GloVe, fastText and the Embedding Projector.

`reading.read` and `writing.write` are the entry points. Each hands over to a format's module.
"""
