"""A study on disk: its format, and reading and writing it."""
