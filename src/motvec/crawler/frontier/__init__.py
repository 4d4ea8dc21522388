"""Which URL to fetch next. `queue` holds them, ranked by the `scores` of hosts and sections."""
