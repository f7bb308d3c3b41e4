import os

# Only `make test-clients` starts real agents.
collect_ignore_glob = [] if os.environ.get("CLIENTS") else ["test_*.py"]
