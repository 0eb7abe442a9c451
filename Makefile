PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/uv/bin/uv)
BIN := .venv/bin
COMPILE := $(BIN)/python -m compileall -q kbcore curation
# A file's tests stay together, since they share servers. Each process keeps to one core.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo setup setup-all test test-all test-postgres lint

demo: setup
	$(BIN)/ontograft serve --demo

# --inexact keeps the extras that setup-all installed.
setup: $(UV)
	$(UV) sync --frozen --inexact --python $(PYTHON)
	$(COMPILE)

setup-all: $(UV)
	$(UV) sync --frozen --all-extras --all-groups --python $(PYTHON)
	$(COMPILE)

test: setup
	$(PYTEST)

# With every service running, so that no test is skipped.
test-all: setup-all
	scripts/with-services $(MAKE) test test-postgres

# The web and API tests, the kills and the browser's main job again, on PostgreSQL with a Redis broker.
test-postgres: setup-all
	ONTOGRAFT_DATABASE_URL=$${ONTOGRAFT_TEST_DATABASE_URL:?run make test-all} \
	ONTOGRAFT_BROKER_URL=$${ONTOGRAFT_TEST_BROKER_URL:?run make test-all} \
	$(PYTEST) -m "not sqlite" tests/browser/test_main_job.py tests/browser/test_faults.py \
		tests/api tests/web

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv
