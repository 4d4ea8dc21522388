"""Text to vectors: word ids, vocabulary, kernels and their schedule."""
