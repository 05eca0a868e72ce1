PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# A process to a core is faster than threads on the tests' small tensors.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-quick test-lowest lint format benchmark

demo: $(INSTALLED)
	$(BIN)/treewise diff examples/terms.old.md examples/terms.new.md
	@echo
	$(BIN)/treewise check --source examples/terms.new.md --claims examples/answer.md

test: $(INSTALLED)
	$(PYTEST)

test-quick: $(INSTALLED)
	$(PYTEST) -m "not slow"

test-lowest:
	PYTHON=$(PYTHON) .ci/lowest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

benchmark: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks "$(TREEWISE_DATA)"

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@
