PYTHON ?= python3
BIN := .venv/bin

.PHONY: test

test: .venv/.test
	$(BIN)/pytest -n auto --ignore tests/hosts

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
