"""Context Inspector: see what a coding agent's model will be sent next."""
