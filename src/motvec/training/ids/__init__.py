"""Text to word ids on disk."""
