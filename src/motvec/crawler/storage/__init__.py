"""The WARC files and the database, which `store` keeps consistent across a crash."""
