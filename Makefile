# Each target sets up what it needs, so any of them works first on a fresh clone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench lock

run: .venv/run.stamp
	$(BIN)/python -m streamlit run app.py $(if $(PORT),--server.port $(PORT))

# Compiling first keeps the test workers from each doing it.
test: .venv/dev.stamp browser
	$(BIN)/python -m clustering_ui.shell.warm_up
	$(BIN)/python -m pytest -q -n 2 $(ARGS)

.PHONY: test-image test-replicas
test-image: .venv/dev.stamp browser
	sh deploy/tests/image.sh $(BIN)/python -m pytest -q $(ARGS)

test-replicas: .venv/dev.stamp browser
	$(BIN)/python -m clustering_ui.shell.warm_up
	sh deploy/tests/replicas.sh $(BIN)/python -m pytest -q $(ARGS)

# The long fault tests, whose names keep them out of `make test`.
.PHONY: test-faults
test-faults: .venv/dev.stamp
	$(BIN)/python -m clustering_ui.shell.warm_up
	$(BIN)/python -m pytest -q -s tests/faults -o 'python_files=long_*.py' $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --check

bench: .venv/dev.stamp browser
	$(BIN)/python -m pip install -q dbscan imagequant kmedoids
	$(BIN)/python -m benchmarks $(ARGS)

# Pins the dependencies that pyproject.toml declares, for every platform.
COMPILE := $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock: .venv/dev.stamp
	$(COMPILE) -o requirements.txt
	$(COMPILE) --extra dev -c requirements.txt -o requirements-dev.txt

.PHONY: browser
browser: .venv/dev.stamp
	@sh tests/install_browser.sh $(BIN)/python

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/dev.stamp: requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@ .venv/run.stamp
