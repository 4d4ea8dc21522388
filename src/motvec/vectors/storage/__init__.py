"""motvec's own formats. `parts` defines a model's files, which a `folder` or a pack holds."""
