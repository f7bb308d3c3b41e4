PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test test-clients screenshots benchmark

demo: $(INSTALLED)
	$(BIN)/inspector demo

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy inspector
	$(BIN)/pytest -q --numprocesses auto

test-clients: $(INSTALLED)
	scripts/test_clients.sh

screenshots: $(INSTALLED)
	for name in screenshots screenshot_board screenshot_lessons screenshot_page; do \
	  $(BIN)/python -m scripts.$$name || exit; done

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks.run

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
