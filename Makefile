PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-hosts lint bench docs

demo: .venv/.installed
	@$(BIN)/gatekit demo

test: .venv/.test
	$(BIN)/pytest --numprocesses auto -m 'not real_host'

test-hosts: .venv/.test
	tests/hosts/run.sh $(BIN)/pytest --numprocesses 2 -m real_host

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.test
	$(BIN)/pytest benchmarks --quiet --benchmark-quiet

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
