PYTHON ?= python3
BIN := .venv/bin
# Modules are compiled when they are first imported, and most never are.
INSTALL := -m pip install --quiet --disable-pip-version-check --no-compile
unexport PYTHONDONTWRITEBYTECODE
export MOTVEC_TEST_PEERS ?= $(if $(wildcard .peers/.made),$(CURDIR)/.peers/bin/python)

.PHONY: demo dev quick test firefox lint peers numpy-only

demo: .venv/.plain
	$(BIN)/python examples/demo.py

dev: .venv/.dev

quick: dev
	$(BIN)/ruff check --quiet .
	$(BIN)/python -m pytest --quiet -n auto -m 'not slow'

test: dev
	$(BIN)/python -m pytest --quiet -n auto

# The explorer's tests again, in the Firefox on PATH. Later releases of Playwright send it a
# command that it lacks, so this one is installed apart.
firefox: dev .venv/firefox
	PYTHONPATH=.venv/firefox MOTVEC_TEST_ENGINE=firefox \
		$(BIN)/python -m pytest --quiet tests/web/test_browser.py

.venv/firefox: | $(BIN)/python
	$(BIN)/python $(INSTALL) --target $@ playwright==1.62.0

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The install that docs/guides/install.md describes, tried on stored models.
numpy-only:
	$(PYTHON) -m venv --clear .numpy-only
	.numpy-only/bin/python $(INSTALL) numpy
	.numpy-only/bin/python $(INSTALL) --no-deps .
	.numpy-only/bin/python tests/numpy_only.py

# Apart from .venv, so that `make test` needs no C++ compiler.
peers: .peers/.made

.peers/.made:
	$(PYTHON) -m venv .peers
	.peers/bin/python $(INSTALL) fasttext==0.9.3 'spacy>=3.8,<3.9'
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"motvec needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable '.[dev]'
	@touch .venv/.plain $@
