"""The command line: a thin file per command. Only this package prints."""
