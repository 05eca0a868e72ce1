PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

export PREMISE ?= No dogs bark.
export HYPOTHESIS ?= No small dogs bark.

.PHONY: demo test lint format benchmark

demo: $(INSTALLED)
	@$(BIN)/treewise predict "$$PREMISE" "$$HYPOTHESIS"

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks "$(TREEWISE_DATA)"

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@
