"""The map of a word's neighbours, made from plain words and arrays. Start with `word_map`.

`tsne` and `kmeans` place and group the words, `layout` keeps their labels from overlapping, and
`svg` draws them.
"""

from motvec.vectors.maps.word_map import Map, make_map, render

__all__ = ["Map", "make_map", "render"]
