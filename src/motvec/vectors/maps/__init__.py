"""The map of a word's neighbours: t-SNE, k-means, labels that never overlap, and its picture."""

from motvec.vectors.maps.word_map import Map, draw

__all__ = ["Map", "draw"]
