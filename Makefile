PYTHON ?= python3
BIN := .venv/bin

# These start servers and play whole episodes, so they are slow.
SDK_TESTS := $(addprefix tests/deskgym/,adapters agents aio bench cli test_examples.py test_sync.py)

.PHONY: setup demo test sdk e2e adapters postgres fleet load models lint fleet-and-lint freeze

setup: .venv/.installed
	@$(BIN)/deskgym doctor --fix

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "deskgym needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@

demo: setup
	@$(BIN)/deskgym demo
	@printf '\nTo put deskgym on your PATH: . $(BIN)/activate\n'

test: setup
	$(BIN)/pytest tests --numprocesses 2 $(addprefix --ignore ,$(SDK_TESTS))

sdk: setup
	$(BIN)/pytest --numprocesses 2 $(SDK_TESTS)

e2e: setup
	$(BIN)/pytest e2e --numprocesses 2 --dist loadgroup $(addprefix --ignore e2e/,adapters fleet load models)

# These extras conflict, so each is tested in an environment of its own.
adapters: setup $(foreach extra,openenv verifiers browsergym,.venvs/$(extra)/.installed)
	$(BIN)/pytest --numprocesses 2 e2e/adapters/test_environments.py
	$(BIN)/pytest e2e/adapters/test_bench.py

.venvs/%/.installed: e2e/adapters/constraints/%.txt pyproject.toml | .venv/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) --constraint $< --editable '.[$*]' pytest
	$(if $(filter browsergym,$*),$(BIN)/uv pip install --quiet --python $(@D) --no-deps browsergym-core==0.14.3)
	@touch $@

# The registry on a real PostgreSQL: it needs the server's programs, and starts its own cluster.
postgres: setup
	REGISTRY=postgres $(BIN)/pytest --numprocesses 2 --dist loadfile e2e/test_curriculum.py tests/apps/registry \
		--ignore tests/apps/registry/surrogates/test_for_a_judge.py

# Workers on a real Redis and PostgreSQL, with faults in mid-run.
fleet: setup
	$(BIN)/pytest e2e/fleet

# 512 episodes at once, and 2,000 in a row. It is not in CI.
load: setup
	$(BIN)/pytest e2e/load --capture=no

# The local judge, a real tokenizer, and a worker behind a real Redis: it needs redis-server.
models: setup
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[judge]'
	$(BIN)/pytest e2e/models

lint: .venv/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	nice $(BIN)/mypy
	$(BIN)/lint-imports

# The fleet's tests often wait for a lease to run out, which leaves a core for mypy.
fleet-and-lint: setup
	$(MAKE) --jobs 2 --output-sync --assume-old setup fleet lint

# A sample of this version's data and public surface, which the tests hold every later version to.
freeze: setup
	$(BIN)/python -m tests.releases.freeze $(if $(REPLACE),--replace)
