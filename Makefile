PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint bench

run: .venv/.base
	$(BIN)/topseed run $(ARGS)

demo: .venv/.demo
	$(BIN)/topseed demo $(ARGS)

# A file stays on one worker, since the fault tests share a running bot.
test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks.$(NAME) $(ARGS)

# Each stamp file records that one set of extras is installed.
EXTRAS_demo := [demo]
EXTRAS_dev := [demo,dev]
EXTRAS_bench := [demo,dev,bench]

.PRECIOUS: .venv/.%
.venv/.%: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".$(EXTRAS_$*)"
	touch $@
