"""The course: lessons that run in the real app, and a sandbox."""
