"""Stat blocks as they are pasted, read into creatures."""
