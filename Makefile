PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts lint bench

demo: .venv/.installed
	$(BIN)/python examples/demo.py

test: .venv/.test
	$(BIN)/pytest --numprocesses auto --ignore tests/hosts

test-hosts: .venv/.test
	tests/hosts/run.sh $(BIN)/pytest --numprocesses 2 tests/hosts

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.test
	$(BIN)/pytest benchmarks --quiet --benchmark-quiet

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
