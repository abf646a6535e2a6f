PYTHON ?= python3
BIN := .venv/bin
NEEDED := NextPrior needs Python 3.15 or later. Install it, and name it if need be: make run PYTHON=python3.15

.PHONY: run test lint wheel-test benchmark docs

run: .venv/installed
	$(BIN)/nextprior $(FLAGS)

test: .venv/installed-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-test .venv/installed-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/ty check --python .venv
	$(BIN)/lint-imports --no-cache
	npx biome ci .
	npx tsc

wheel-test: .venv/installed-lint
	$(BIN)/python tests/packaging/wheel.py

benchmark: .venv/installed-test .venv/installed-benchmark
	$(BIN)/python -m benchmarks

docs: .venv/installed-test
	$(BIN)/python -m core.families.reference > docs/families.md
	$(BIN)/python -m core.text.catalogue > core/text/locale/messages.pot

.venv/installed: requirements.txt pyproject.toml
	$(if $(shell $(PYTHON) -c "import sys; sys.version_info >= (3, 15) and print(1)" 2>/dev/null),,$(error $(NEEDED)))
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@

node_modules: package-lock.json
	npm ci
	touch $@
