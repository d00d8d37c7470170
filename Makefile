# Each target installs what it needs into .venv. Pass options as in: make up ARGS="--scale scorer=3"

PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable
# Nothing is compiled at install, so without its cache every worker would take seconds to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo up test lint schemas constraints

demo: .venv/installed
	mkdir -p demo
	$(BIN)/topicstars rate shared/topicstars/files/sample.csv \
		--out demo/rated.jsonl --alerts demo/alerts.jsonl --report demo/report.html $(ARGS)

up: .venv/installed
	$(BIN)/topicstars up $(ARGS)

# The stream tests mostly wait, so two processes pay even on two cores.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

schemas: .venv/installed-dev
	$(BIN)/python -m tools.schemas

# Pins the newest versions that pyproject.toml allows, from a clean environment.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet --no-compile --editable '.[dev]'
	build/pins/bin/pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	touch .venv/installed $@
