PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts fuzz lint bench bench-peers docs

demo: .venv/.installed
	@$(BIN)/gatekit demo

test: .venv/.test
	$(BIN)/pytest --numprocesses auto -m 'not real_host'

test-hosts: .venv/.test
	tests/hosts/run.sh $(BIN)/pytest --numprocesses 2 -m real_host

FUZZ ?= shell json_editor globs patches mask
FUZZ_SECONDS ?= 120

fuzz: .venv/.fuzz
	status=0; for target in $(FUZZ); do \
	  nice $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS) || status=1; \
	done; exit $$status

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.test
	$(BIN)/pytest benchmarks --quiet --benchmark-quiet

bench-peers: .venv/.test
	benchmarks/peers/run.sh $(BIN)/python

docs: .venv/.installed
	$(BIN)/python docs/generate.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
