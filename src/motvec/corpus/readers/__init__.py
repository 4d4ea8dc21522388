"""An input file to records: a module for each format."""
