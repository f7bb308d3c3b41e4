"""A session's past: every call, and the context as it stood at any of them."""
