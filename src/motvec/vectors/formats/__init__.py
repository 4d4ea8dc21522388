"""The files of word2vec, GloVe, fastText and the Embedding Projector."""
