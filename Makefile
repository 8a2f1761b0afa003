# Every target does its own set-up. Python tools go into .venv.

PYTHON ?= python3
PREFIX ?= /usr/local
VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin
export PYO3_PYTHON ?= $(PYTHON)

.PHONY: generate test lint lint-rust lint-python test-rust test-python test-c check-packages check-all develop wheel npm page serve bench fuzz format install clean

# Needs only Rust, Python and a C compiler. The release build keeps to one core, so it starts first.
test: $(VENV)/ready
	$(MAKE) --jobs=2 develop lint test-rust
	$(MAKE) test-python test-c

$(VENV)/ready: dice-py/requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

# Builds the Python package into .venv.
develop: $(VENV)/ready
	env -u CONDA_PREFIX VIRTUAL_ENV=$(VENV) $(BIN)/maturin develop --release --quiet

# Rewrites all that is generated from the Rust declarations and committed.
generate: $(VENV)/ready
	$(BIN)/python dice-py/generate.py
	UPDATE_SNAPSHOTS=1 cargo test --quiet --locked --workspace --exclude dice-py --exclude dice-wasm --all-features is_current

lint: lint-rust lint-python

lint-rust:
	cargo fmt --all --check
	cargo fmt --check --manifest-path benchmarks/Cargo.toml
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --manifest-path benchmarks/Cargo.toml --target-dir target -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features -- -D warnings

lint-python: $(VENV)/ready
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python .ci/layers.py

format: $(VENV)/ready
	cargo fmt --all
	cargo fmt --manifest-path benchmarks/Cargo.toml
	cargo fmt --manifest-path fuzz/Cargo.toml
	cargo fmt --manifest-path dice-wasm/bindgen/Cargo.toml
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet

# Under --jobs, rustdoc would look for make's job server, and warn that it is closed.
test-rust:
	MAKEFLAGS= cargo test --locked --workspace --exclude dice-py --exclude dice-wasm --all-features

test-python: develop
	$(BIN)/python dice-py/generate.py --check
	$(BIN)/pytest --quiet --numprocesses=2 --dist=worksteal

test-c:
	$(MAKE) -C dice-ffi test

install:
	$(MAKE) -C dice-ffi install PREFIX="$(abspath $(PREFIX))"

# Leaves in target/wheels a wheel that installs without Rust, for every Python from 3.10 on.
wheel: $(VENV)/ready
	rm -rf target/wheels
	$(BIN)/maturin build --quiet --release --locked --out target/wheels

# These need Node.
npm page serve:
	$(MAKE) -C dice-wasm $@

# Also needs valgrind, CMake, a C++ compiler, pkg-config, Node and Chromium.
check-packages: develop
	$(MAKE) -C dice-ffi check
	$(MAKE) -C dice-wasm test
	PATH="$(BIN):$$PATH" bash .ci/check-packages

# Adds all that is too slow to run on each change, and needs micromamba.
check-all: export THOROUGH = 1
check-all: test check-packages
	$(BIN)/python examples/dask_cluster.py
	.ci/check-oldest

bench: develop
	$(BIN)/pip install --quiet --disable-pip-version-check python-flint==0.9.0 dyceum==0.5.0rc6
	$(BIN)/python dice-py/benchmarks/run.py $(ONLY)
	$(if $(ONLY),,cargo run --quiet --release --locked --manifest-path benchmarks/Cargo.toml --target-dir target --features eurydice)
	$(if $(ONLY),,$(MAKE) -C dice-wasm bench)

fuzz:
	fuzz/run $(or $(DURATION),600) $(ONLY)

clean:
	rm -rf target $(VENV)
