"""A model of a session's size and cost under a strategy, quick enough to follow a key."""
