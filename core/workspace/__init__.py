"""The project as it is now, read without disturbing it."""

LARGEST_FILE = 5_000_000  # bytes; a larger file is not compared
