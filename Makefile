PYTHON ?= python3
BIN := .venv/bin
# What compiled modules are made from. Python files are used in place and need no build.
BUILD_INPUTS := pyproject.toml build/hook.py \
	$(shell find engines -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
STUBBED := $(subst /,.,$(patsubst %.pyi,entrant/%,$(shell find engines -name '*.pyi')))
# An engine that has to compile its Python takes twice as long to start.
BYTECODE := $(BIN)/python -m compileall -q base engines bots protocol cli

.PHONY: demo test install lint test-checked test-wheel clean

demo: install
	$(BIN)/entrant match hive default original --games 4 --time 0.05 --variant Base,Base+MLP

test: .venv/test.stamp
	$(BIN)/python -P -m pytest --numprocesses 2

install: .venv/install.stamp

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/install.stamp: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BYTECODE)
	touch $@

.venv/%.stamp: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	$(BYTECODE)
	touch $@ .venv/install.stamp

lint: .venv/lint.stamp .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter %.pyx %.pxd,$(BUILD_INPUTS))
	$(BIN)/mypy
	$(BIN)/mypy examples
	MYPYPATH=.cache/tree $(BIN)/python -P -m mypy.stubtest --allowlist .ci/stubtest-allowlist $(STUBBED)
	$(BIN)/python -P -m pytest --quiet tests/test_layers.py

# The engine tests again, with bounds checks and sanitizers. Needs GCC on Linux.
test-checked: .venv/test.stamp
	rm -rf .cache/checked-site
	ENTRANT_CHECKED=1 $(BIN)/pip install --quiet --disable-pip-version-check --no-deps \
		--target .cache/checked-site .
	PYTHONPATH=$(CURDIR)/.cache/checked-site ENTRANT_CHECKED=1 ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(BIN)/python -P -m pytest --quiet --numprocesses 2 tests/engines tests/bots

test-wheel:
	PYTHON=$(PYTHON) bash .ci/wheel-match

clean:
	rm -rf .venv .cache
	find engines \( -name '*.so' -o -name '*.pyd' \) -delete
