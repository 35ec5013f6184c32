PYTHON ?= python3
BIN := .venv/bin
# What compiled modules are made from. Python files are used in place and need no build.
BUILD_INPUTS := pyproject.toml build/hook.py $(wildcard engines/*/__init__.py) \
	$(shell find engines -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi' -o -name '*.h')
STUBBED := $(subst /,.,$(patsubst %.pyi,entrant/%,$(shell find engines -name '*.pyi')))
# An engine that has to compile its Python takes twice as long to start.
BYTECODE := $(BIN)/python -m compileall -q -j 0 base engines bots protocol arena training build envs ui api cli
# The tests start hundreds of processes, each of which would otherwise compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

PIP := $(BIN)/pip install --quiet --disable-pip-version-check
# Little of what the extras bring is ever imported, so Python compiles that when it is.
PIP_EXTRAS := $(PIP) --no-compile
# Prints the project's requirements and those of the extra that follows.
REQUIREMENTS := $(BIN)/python -c 'import sys, tomllib; \
	project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
	print(*project["dependencies"], *project["optional-dependencies"][sys.argv[1]], sep="\n")'
PYTEST := $(BIN)/python -P -m pytest --dist worksteal
# Many light tests wait for a clock or a process, so two cores keep three workers busy.
WORKERS ?= 3
# Each is a marker of tests and the extra that they need. PINS holds pip to versions, as in
# make test-train PINS=torch==2.13.0
HEAVY := bundle browser train
LIGHT_TESTS := -m 'not (bench or bundle or browser or slow or train)'
PINS ?=
RELEASE_BIN := .cache/release-venv/bin
# The zips of a release, each as GAME-TARGET.
ZIPS ?= $(foreach game,hive gomoku,$(addprefix $(game)-,windows linux linux-arm64 macos macos-intel))

.PHONY: demo test docs install install-all install-bundle lint test-checked wheel test-wheel \
	release test-release clean test-wine test-arm test-resolve \
	soak $(HEAVY:%=test-%)

demo: install
	$(BIN)/entrant match hive default original --games 4 --time 0.05 --variant Base,Base+MLP

test: .venv/test.stamp
	$(PYTEST) -n $(WORKERS) $(LIGHT_TESTS)

$(HEAVY:%=test-%): test-%: .venv/test.stamp .venv/%.stamp
	$(PYTEST) -n 2 -m $*

install: .venv/install.stamp

install-bundle: .venv/bundle.stamp

# Every extra in one run of pip.
install-all: | $(BIN)/python
	$(PIP_EXTRAS) --editable '.[test,lint,docs,bundle,browser,train]' $(PINS)
	$(BYTECODE)
	touch $(patsubst %,.venv/%.stamp,install test lint docs $(HEAVY))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/install.stamp: $(BUILD_INPUTS) | $(BIN)/python
	$(PIP) --editable .
	$(BYTECODE)
	touch $@

# The packages are fetched while the modules compile.
.venv/%.stamp: $(BUILD_INPUTS) | $(BIN)/python
	$(REQUIREMENTS) $* > .venv/$*.txt
	$(PIP_EXTRAS) --requirement .venv/$*.txt $(PINS) & \
		$(PIP) --no-deps --editable .; built=$$?; wait $$! && exit $$built
	$(BYTECODE)
	touch $@ .venv/install.stamp

lint: .venv/lint.stamp .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter %.pyx %.pxd,$(BUILD_INPUTS))
	$(BIN)/mypy
	$(BIN)/mypy examples
	MYPYPATH=docs/site $(BIN)/mypy docs/site
	MYPYPATH=.cache/tree $(BIN)/python -P -m mypy.stubtest --allowlist .ci/stubtest-allowlist $(STUBBED)
	$(BIN)/python -P -m pytest --quiet tests/test_layers.py

# The manual as a site that works offline. Any warning, such as a broken link, fails the build.
docs: .venv/docs.stamp
	rm -rf dist/docs
	$(BIN)/python -P -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs/site \
		--doctree-dir .cache/doctrees docs dist/docs
	@echo "Open dist/docs/index.html in a browser."

# The engine tests again, with bounds checks and sanitizers. Needs GCC on Linux.
test-checked: .venv/test.stamp
	rm -rf .cache/checked-site
	ENTRANT_CHECKED=1 $(PIP) --no-deps --target .cache/checked-site .
	PYTHONPATH=$(CURDIR)/.cache/checked-site ENTRANT_CHECKED=1 ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(PYTEST) -n 2 --quiet $(LIGHT_TESTS) tests/engines tests/bots tests/envs/test_play.py

# 100,000 short games, or as many as in: make soak GAMES=2000
soak: install
	$(BIN)/python -P .ci/soak $(GAMES)

# The protocol, arena and command-line tests, in a Windows Python. Needs micromamba and wine.
test-wine: .venv/bundle.stamp
	$(PIP) uv
	$(BIN)/python -P .ci/wine

# The engine tests and the signatures, in a Python for Linux on Arm. Needs micromamba and qemu-user.
test-arm: .venv/bundle.stamp
	$(PIP) uv
	$(BIN)/python -P .ci/arm

# Whether the dependencies have wheels for each system and version of Python.
test-resolve: .venv/bundle.stamp
	$(PIP) uv
	$(BIN)/python -P .ci/resolve

# An sdist and, from that, a wheel in dist/; and an environment that has only that wheel.
wheel:
	rm -rf .cache/release-venv dist/entrant-*.whl dist/entrant-*.tar.gz
	$(PYTHON) -m venv .cache/release-venv
	$(RELEASE_BIN)/pip install --quiet --disable-pip-version-check build
	$(RELEASE_BIN)/python -P -m build --outdir dist . > .cache/wheel.log 2>&1 \
		|| { cat .cache/wheel.log; exit 1; }
	$(RELEASE_BIN)/pip install --quiet --disable-pip-version-check "$$(echo dist/*.whl)[bundle]" \
		kaggle-environments==1.12.0

# The installed wheel makes the zips for GUI players. Needs micromamba.
release: wheel
	for zip in $(ZIPS); do \
		$(RELEASE_BIN)/entrant bundle $${zip%%-*} --target $${zip#*-} -o dist/entrant-$$zip.zip \
		|| exit; done

test-wheel: wheel
	bash .ci/wheel-match $(RELEASE_BIN)

# A zip is played only if this machine, wine or qemu-user can run it. The others' files are checked.
test-release: release
	for zip in $(ZIPS); do \
		$(RELEASE_BIN)/entrant check $${zip%%-*} dist/entrant-$$zip.zip --time 0.1 \
		|| exit; done

clean:
	rm -rf .venv .cache dist
	find engines \( -name '*.so' -o -name '*.pyd' \) -delete
