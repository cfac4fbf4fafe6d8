PYTHON ?= python3
BIN := .venv/bin
TRAIN := .venv-train/bin

.PHONY: run test lint test-training test-installs train tune chromium

run: .venv/installed
	$(BIN)/facegram serve $(ARGS)

test: .venv/installed-dev chromium
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-training: .venv-train/installed
	$(TRAIN)/pytest --noconftest tests/training/test_training.py

test-installs: .venv/installed-dev
	$(BIN)/pytest tests/install/test_installs.py

# The squarer learns from the finder's mistakes, so the finder goes first.
train: train-finder train-squarer train-reader train-matcher

train-%: .venv-train/installed
	$(TRAIN)/python -m models $* $(ARGS)

tune: .venv-train/installed
	$(TRAIN)/python -m models.tune "$(DECK)" $(ARGS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv-train/installed: pyproject.toml
	$(PYTHON) -m venv .venv-train
	$(TRAIN)/pip install --quiet --no-compile --editable '.[train]'
	touch $@

# The system's browser if there is one or we may install one; otherwise Playwright's own.
chromium: .venv/installed-dev
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || command -v chromium-browser >/dev/null \
	|| command -v google-chrome >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
	|| $(BIN)/playwright install chromium
