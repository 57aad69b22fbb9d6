PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: run test lint tools

run: .venv/.runtime
	$(BIN)/forethought serve --demo

# More processes than a small machine has cores, as browser tests spend much time waiting.
test: lint
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python scripts/lint_imports.py
	npx biome check --error-on-warnings
	npx tsc

tools: .venv/.dev
	scripts/install_tools.sh

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	touch $@ .venv/.runtime

node_modules/.package-lock.json: package.json | tools
	npm install --no-audit --no-fund
