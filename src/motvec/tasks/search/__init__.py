"""Search by keywords and vectors together. `building` makes what `index` queries."""
