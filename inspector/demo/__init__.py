"""A made-up session, played live in a temporary repository."""
