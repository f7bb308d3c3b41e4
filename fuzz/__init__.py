"""Coverage-guided fuzzers. docs/limits.md says how to run them."""
