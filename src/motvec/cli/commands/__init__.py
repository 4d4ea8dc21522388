"""A thin file per command. Each imports its work when it runs, so that all of them start fast."""
