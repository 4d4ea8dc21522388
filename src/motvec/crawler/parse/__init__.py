"""What a response holds: a `page` gives links and new French text, `sitemaps` give links."""
