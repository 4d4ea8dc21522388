"""motvec's own formats: the model folder, the pack and the model card."""
