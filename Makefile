PYTHON ?= python3
BIN := .venv/bin
TRAIN := .venv-train/bin

.PHONY: run site test lint test-site test-engines test-training test-installs test-wheels train tune chromium engines

run: .venv/installed
	$(BIN)/facegram serve $(ARGS)

site: .venv/installed
	$(BIN)/python -m site_builder $(if $(DECK),--deck "$(DECK)") $(if $(filter site,$(MAKECMDGOALS)),$(ARGS))

test: .venv/installed-dev chromium
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

test-site: .venv/installed-dev site chromium
	$(BIN)/pytest tests/site/test_chromium.py tests/site/test_phones.py $(ARGS)

test-engines: .venv/installed-dev site engines
	PATH="$$PATH:$(CURDIR)/build/geckodriver/bin" $(BIN)/pytest tests/engines/test_engines.py $(ARGS)

test-training: .venv-train/installed
	$(TRAIN)/pytest --noconftest tests/training/test_training.py

test-installs: .venv/installed-dev
	$(BIN)/pytest tests/install/test_installs.py

test-wheels: .venv/installed-dev
	$(BIN)/pytest -n 4 tests/install/test_wheels.py

# Each of the first three learns from the mistakes of those before it.
train: train-finder train-squarer train-reader train-cover train-moods

train-%: .venv-train/installed
	$(TRAIN)/python -m models $* $(ARGS)

tune: .venv-train/installed
	$(TRAIN)/python -m models.tune "$(DECK)" $(ARGS)

node_modules/installed: package-lock.json
	npm ci --silent
	touch $@

.venv/installed: pyproject.toml package-lock.json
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

# For Debian, as root. Elsewhere, put Firefox, geckodriver, WebKitWebDriver and Xvfb on the path.
engines:
	@{ command -v firefox-esr || command -v firefox; } >/dev/null && command -v WebKitWebDriver Xvfb >/dev/null \
	|| { apt-get update -qq && apt-get install -y -qq --no-install-recommends firefox-esr webkit2gtk-driver xvfb >/dev/null; }
	@command -v geckodriver >/dev/null || test -x build/geckodriver/bin/geckodriver \
	|| micromamba create -q -y -p "$(CURDIR)/build/geckodriver" -c conda-forge geckodriver
