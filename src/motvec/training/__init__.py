"""Text to word vectors. Start at `pipeline.py`; the rest reads in this order:

settings, presets, terms    what the user asked for
runs                        the output folder, shared by `train` and `adapt/`
sources, ids/, phrases/     text to word ids on disk, with phrases joined
vocabulary, memory          which words get a vector, and whether they fit
epochs, checkpoints         the training loop, over a model of `word2vec/` or `glove/`
refining                    post-processing of the trained vectors
jit/                        Numba, SIMD and random numbers, under every kernel
"""
