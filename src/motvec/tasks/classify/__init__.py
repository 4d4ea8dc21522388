"""A linear text classifier in NumPy alone. `training` makes what `classifier` applies."""
