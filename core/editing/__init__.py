"""Plans that turn one context into another, and the forks that carry them out."""
