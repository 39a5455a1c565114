PYTHON ?= python3
BIN := .venv/bin
# A computer without uv gets it from pip.
UV := $(or $(shell command -v uv),.uv/bin/uv)

.PHONY: run test lint bench dev

run: | $(UV)
	$(UV) run kinebench

test: dev
	$(UV) run --extra dev -m tools.test

lint: dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.lint_firmware
	npx eslint src bundle
	npx prettier --check "src/**/*.{js,css}" bundle

bench: dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.command
	$(BIN)/python -m benchmarks.agreement
	$(BIN)/python -m benchmarks.page
	$(BIN)/python -m benchmarks.mechanics_page
	$(BIN)/python -m benchmarks.sketches
	-$(BIN)/python -m benchmarks.avr 500 100
	-$(BIN)/python -m benchmarks.avr.hardware
	$(BIN)/python -m benchmarks.helpers
	$(BIN)/python -m benchmarks.camera
	$(BIN)/python -m benchmarks.studies
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.gym
	$(BIN)/python -m benchmarks.match
	$(BIN)/python -m benchmarks.fit
	$(BIN)/python -m benchmarks.sweeps
	-$(UV) pip install --quiet --only-binary :all: heyoka
	$(BIN)/python -m benchmarks.mechanics

# Under PYTHONDONTWRITEBYTECODE each command would else compile its imports anew.
dev: | $(UV)
	$(UV) sync --quiet --inexact --extra dev --compile-bytecode

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
