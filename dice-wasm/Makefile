# Called by the Makefile at the root.

TARGET := $(abspath ../target)
MODULE := $(TARGET)/wasm-build/wasm32-unknown-unknown/wasm/dice_wasm.wasm

.PHONY: always dist npm page serve lint format test bench

node_modules/ready: package-lock.json
	npm ci --silent
	touch $@

$(MODULE): always
	./toolchain cargo build --quiet --locked -p dice-wasm --profile wasm --target wasm32-unknown-unknown --target-dir $(TARGET)/wasm-build

js/native_bg.wasm: $(MODULE) Makefile
	cargo run --quiet --locked --manifest-path bindgen/Cargo.toml --target-dir $(TARGET)/wasm-build -- $(MODULE) js

dist: node_modules/ready js/native_bg.wasm
	node generate.js
	rm -rf dist
	npx tsc --emitDeclarationOnly
	npx tsc --declaration false --removeComments
	cp js/native.js js/native_bg.wasm ../LICENSE-* ../NOTICE dist
	for year in 2014 2024; do cp ../dice-core/src/monster/shipped/$$year.toml dist/monsters-$$year.toml; done

npm: dist
	rm -rf $(TARGET)/npm && mkdir -p $(TARGET)/npm
	npm pack --silent --pack-destination $(TARGET)/npm

page: dist
	npx vite build page --logLevel warn

serve: page
	npx vite preview page --host localhost

lint: dist
	cargo fmt --check --manifest-path bindgen/Cargo.toml
	npx prettier --check --log-level warn . ../examples/js --config .prettierrc.json
	cd .. && dice-wasm/node_modules/.bin/eslint --config dice-wasm/eslint.config.js --max-warnings 0 dice-wasm examples/js
	npx tsc --project page

format: node_modules/ready
	npx prettier --write --log-level warn . ../examples/js --config .prettierrc.json

test: npm page lint
	node --test test/*.test.js

bench: dist
	node benchmark.js
