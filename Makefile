# `make run` starts the app and `make test` tests it. Each sets up the environment if need be.
#
#   PYTHON=python3.12   the interpreter that a new environment is made from
#   VENV=elsewhere      where the environment is
#   ARGS="--port 8600"  passed on to boostscope, or to pytest

VENV ?= .venv
IS_SUPPORTED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))'
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python $(IS_SUPPORTED) 2>/dev/null && echo $$python && break; done)
INSTALL := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test dev lint

run: $(VENV)/.can-run
	$(VENV)/bin/boostscope $(ARGS)

test: dev
	$(VENV)/bin/pytest $(ARGS)

dev: $(VENV)/.can-test

LINTERS := lint-python lint-format lint-imports lint-types lint-javascript
.PHONY: $(LINTERS)
lint: $(LINTERS)

lint-python: dev
	$(VENV)/bin/ruff check --output-format concise

lint-format: dev
	$(VENV)/bin/ruff format --check --output-format concise

lint-imports: dev
	$(VENV)/bin/lint-imports --no-cache

# The checkout is the package, so mypy has to see it in a folder of the package's name.
lint-types: dev
	parent=$$(mktemp -d) && trap 'rm -r "$$parent"' EXIT && ln -s "$(CURDIR)" "$$parent/boostscope" \
		&& mypy="$$(cd $(VENV) && pwd)/bin/mypy" && cd "$$parent" \
		&& "$$mypy" boostscope --config-file boostscope/pyproject.toml \
			--cache-dir "$(CURDIR)/.mypy_cache" --exclude '^boostscope/(tests|benchmarks|docs|build)/'

lint-javascript: node_modules/.package-lock.json
	npm run --silent lint

$(VENV)/bin/pip:
	@$(or $(PYTHON),false) $(IS_SUPPORTED) || { \
		echo "Boostscope needs Python 3.11, 3.12 or 3.13. Name one: make run PYTHON=/path/to/python" >&2; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.can-run: pyproject.toml requirements.txt | $(VENV)/bin/pip
	@echo "Installing Boostscope into $(VENV). The first time takes a minute or two."
	$(INSTALL) -r requirements.txt
	@touch $@

$(VENV)/.can-test: pyproject.toml requirements.txt | $(VENV)/bin/pip
	@echo "Installing Boostscope and its test tools into $(VENV)."
	$(INSTALL) -e ".[dev]"
	@touch $@ $(VENV)/.can-run

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
