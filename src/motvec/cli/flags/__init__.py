"""The flags that several commands share, in a group for each stage."""
