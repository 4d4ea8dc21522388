"""A record to clean lines of French."""
