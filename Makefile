PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python3.15; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
# One more than two cores, since tests also wait for timers and other processes.
WORKERS ?= 3
WITH_TEST_TOOLS := .[dev,embed]
DIR := .
export DIR

# What pip prints is shown only if it fails.
pip_install = $(BIN)/pip install --disable-pip-version-check $(1) > $(VENV)/install.log 2>&1 \
	|| { cat $(VENV)/install.log >&2; exit 1; }

.PHONY: run test test-lowest check agents git model constraints snapshots screenshots gallery bench

run: $(VENV)/.installed
	@$(BIN)/ktw-tui -- "$$DIR"

# The tests start `ktw` hundreds of times, and none of those should compile it anew.
test: $(VENV)/.installed-dev
	$(BIN)/python -m compileall -q app widgets
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n $(WORKERS) --dist worksteal \
		-o tmp_path_retention_policy=failed $(ARGS)

# The same tests with the oldest version of each dependency that pyproject.toml allows.
test-lowest: build/lowest/.installed-lowest
	$(MAKE) test VENV=build/lowest --assume-old=build/lowest/.installed-dev

build/lowest/.installed-lowest: pyproject.toml
	$(PYTHON) -m venv --clear build/lowest
	build/lowest/bin/pip install --quiet --disable-pip-version-check uv
	build/lowest/bin/uv pip install --quiet --compile-bytecode --python build/lowest/bin/python \
		--resolution lowest-direct --editable '$(WITH_TEST_TOOLS)'
	@touch $@

# mypy and import-linter cannot follow the package-dir mapping, so they check a copy.
check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/ktw_tui && mkdir -p build
	cp -R app build/ktw_tui && cp -R widgets styles build/ktw_tui/
	$(BIN)/mypy build/ktw_tui
	PYTHONPATH=build $(BIN)/lint-imports --no-cache
	$(BIN)/ktw lint --strict

# The tests run only this copy of the agents, offline.
agents:
	npm install --prefix build/agents --no-fund --no-audit --no-package-lock \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0

# For the tests of reftable repositories, where the machine's git is older than 2.45.
git: build/git/bin/git

build/git/bin/git:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or git 2.45 or newer" >&2; exit 2; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/git" --channel conda-forge 'git>=2.45'

# The embedding model that the tests use.
model: $(VENV)/.installed-dev
	XDG_CACHE_HOME="$(CURDIR)/build/cache" $(BIN)/ktw cache --embed

# Records the newest versions that pyproject.toml allows. Run it with the oldest Python.
constraints:
	$(PYTHON) -m venv --clear build/newest
	build/newest/bin/pip install --quiet --disable-pip-version-check --editable '$(WITH_TEST_TOOLS)'
	build/newest/bin/pip freeze --all --exclude-editable --exclude pip > constraints.txt

snapshots: $(VENV)/.installed-dev
	$(BIN)/pytest tests/app/tui/test_snapshots.py --snapshot-update

screenshots: $(VENV)/.installed-dev
	$(BIN)/python -m screenshots.capture

gallery: $(VENV)/.installed-dev
	$(BIN)/python -m screenshots.gallery $(ARGS)

# Measures a wheel in its own environment: an editable install slows every start of Python.
bench: $(VENV)/.installed
	rm -rf build/lib && $(BIN)/python -m venv build/bench
	build/bench/bin/pip install --quiet --disable-pip-version-check -c constraints.txt '.[embed]'
	build/bench/bin/python -m benchmarks.run $(ARGS)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or newer is needed: make PYTHON=/path/to/python" >&2; exit 2; }
	@$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing ktw into $(VENV). This is done once, and takes a minute or two."
	@$(call pip_install,--editable .)
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing ktw and its test tools into $(VENV). This takes a few minutes."
	@$(call pip_install,--constraint constraints.txt --editable '$(WITH_TEST_TOOLS)')
	@touch $@ $(VENV)/.installed
