# Needs only make and Python 3.11 to 3.13. Everything else is installed into .venv.

SUPPORTED = import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c '$(SUPPORTED)' 2>/dev/null && echo $$name && break; done)
MODEL ?= ibm-granite/granite-3.3-2b-instruct

BIN := .venv/bin
# --inexact keeps uv itself, which the lock file does not list.
SYNC := UV_PROJECT_ENVIRONMENT=.venv $(BIN)/uv sync --frozen --inexact --compile-bytecode --quiet

.PHONY: help demo test lint coverage stack chaos bench train meanings test-model wheel-check

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile
	@echo 'ARGS="..." is passed on to the command, as in: make test ARGS=tests/rules'

demo: .venv/.runtime ## Decide a bundled day of scans
	$(BIN)/parceldesk demo $(ARGS)

test: .venv/.dev ## Run the tests, naming any skipped for want of PostgreSQL, Java or Chromium
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.dev ## Check style, types and import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy -p scripts
	$(BIN)/lint-imports

stack: .venv/.runtime ## Run Kafka, PostgreSQL, a consumer and a worker until Ctrl-C
	$(BIN)/python -m scripts.stack

coverage: .venv/.dev ## Run the tests, and list the lines of source that none reaches
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder --cov --cov-report term-missing:skip-covered $(ARGS)

chaos: .venv/.dev ## Simulate many desks, kill processes and servers under load, and check that nothing was lost
	SIMULATED_DESKS=150 $(BIN)/pytest -q tests/ledger/test_simulation.py
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: .venv/.dev ## Measure speed
	$(BIN)/python -m benchmarks $(ARGS)

train: .venv/.dev ## Train the readers of notes and replies, and draw the examples that a model is shown
	$(BIN)/python -m training.examples
	$(BIN)/python -m training.train $(ARGS)
	$(BIN)/python -m training.train_replies

meanings: .venv/.dev .venv/.meanings ## Remake the table of word meanings from its encoder, then train
	$(BIN)/python -m training.meanings
	$(BIN)/python -m training.train $(ARGS)
	$(BIN)/python -m training.train_replies

test-model: .venv/.dev .venv/.model ## Put a local chat model through the exam (MODEL=a name or a .gguf file, NOTES=60)
	$(BIN)/python -m scripts.local_model --model '$(MODEL)' $(BIN)/pytest -m model -s $(ARGS)

wheel-check: $(BIN)/uv ## Install the wheel elsewhere and use it (ARGS=--git installs the last commit)
	$(BIN)/python -m scripts.check_wheel $(ARGS)

$(BIN)/uv:
	$(or $(PYTHON),$(error Parceldesk needs Python 3.11, 3.12 or 3.13 on PATH)) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.runtime: pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC) --no-dev
	@touch $@

.venv/.dev .venv/.model .venv/.meanings: .venv/.%: pyproject.toml uv.lock | $(BIN)/uv
	$(SYNC) --no-default-groups --group $*
	@touch $@
