"""What vectors are for: search, classify, expand a lexicon, and compare usage."""
