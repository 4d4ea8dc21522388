"""GloVe: co-occurrence counts, and AdaGrad on them."""
