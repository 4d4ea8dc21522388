"""Files on disk and on the web: atomic writes, manifests, compression, text and tables."""
