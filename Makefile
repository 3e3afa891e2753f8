PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-hosts test-oldest-hosts fuzz lint bench bench-claude bench-earlier bench-peers docs

demo: $(VENV)/.installed
	@$(BIN)/gatekit demo

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --dist worksteal -m 'not real_host' $(TESTS)

test-hosts: $(VENV)/.test
	tests/hosts/run.sh $(BIN)/pytest --numprocesses 2 --dist worksteal -m real_host

test-oldest-hosts: $(VENV)/.test
	tests/hosts/run.sh --pins tests/hosts/oldest $(BIN)/pytest -m real_host $(or $(TESTS),tests/conformance)

FUZZ ?= $(filter-out _% test_%,$(basename $(notdir $(wildcard tests/fuzz/*.py))))
FUZZ_SECONDS ?= 120

fuzz: $(VENV)/.fuzz
	status=0; for target in $(FUZZ); do \
	  nice $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS) || status=1; \
	done; exit $$status

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(VENV)/.test
	$(BIN)/pytest benchmarks --quiet --benchmark-quiet -m 'not real_host'

bench-claude: $(VENV)/.test
	tests/hosts/run.sh $(BIN)/pytest benchmarks/test_real_claude.py --quiet

EARLIER ?= c10b1d7

bench-earlier: $(VENV)/.test .earlier/$(EARLIER)
	$(MAKE) -C .earlier/$(EARLIER) VENV=.venv .venv/.installed
	GATEKIT_EARLIER=$(CURDIR)/.earlier/$(EARLIER)/.venv/bin/gatekit \
	  $(BIN)/pytest benchmarks/test_earlier.py --quiet --benchmark-quiet

.earlier/%:
	mkdir -p $@
	git archive $* | tar -x -C $@

bench-peers: $(VENV)/.test
	benchmarks/peers/run.sh $(BIN)/python

docs: $(VENV)/.installed
	$(BIN)/python docs/generate.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
