"""GloVe. Start at `model.py`: it counts with `cooccurrence`, then trains with `kernel`."""
