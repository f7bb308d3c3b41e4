"""A report for other people: what it may carry, and its two forms."""
