# `make demo` and `make test` each set up .venv by themselves.

SUPPORTED := import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 14))
PYTHON ?= $(shell for python in python3 python3.12 python3.11 python3.10; do \
	$$python -c '$(SUPPORTED)' 2>/dev/null && echo $$python && break; done)
HUMBLE_PYTHON ?= python3.10
KILTED_PYTHON ?= $(PYTHON)
LYRICAL_PYTHON ?= python3.14
BIN := .venv/bin
PINS := --constraint constraints.txt --override overrides.txt

# The wheels bring their own ROS 2, which must not mix with one that the shell has sourced.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH
unexport RMW_IMPLEMENTATION _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: demo quick test lint setup colcon-check install-check integrations-check constraints
.PHONY: distributions-check humble-check kilted-check lyrical-check

# `make demo SOURCE=0` looks at you through that webcam; a video file will do too.
# `make demo HEAD=screen` does so with a face on the screen.
demo: setup
ifeq ($(HEAD),screen)
	$(BIN)/icu run --head screen --source "$(or $(SOURCE),0)"
else
	$(BIN)/icu launch $(if $(SOURCE),camera source:="$(SOURCE)",sim scenario:=demo) view_open:=true \
		$(if $(HEAD),head:="$(HEAD)")
endif

# The linters, and the tests that need no DDS, browser, video or long simulation.
quick: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal --quiet -m "not slow"

test: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# An editable install copies share/, and `ros2 launch` reads that copy.
setup: .venv/installed
	@$(BIN)/python -m icu_gaze.ros.building
	@cp -r launch config urdf .venv/share/icu_head/
	@$(BIN)/python -m compileall -q src

colcon-check: $(BIN)/uv
	bash .ci/colcon-check

# `make install-check EXTRA=ros` also compiles the messages and runs the nodes.
install-check: $(BIN)/uv
	PYTHON=$(PYTHON) bash .ci/install-check $(EXTRA)

# Pipecat, LiveKit and Reachy Mini, each in a venv of its own. `EXTRA=reachy` tests only that one.
integrations-check: $(BIN)/uv
	PYTHON=$(PYTHON) bash .ci/integrations-check $(EXTRA)

# Humble's and Lyrical's Python and NumPy, and Kilted's own rclpy and DDS.
distributions-check: humble-check kilted-check lyrical-check

humble-check:
	bash .ci/distribution-check humble "$(HUMBLE_PYTHON)"

kilted-check:
	bash .ci/distribution-check kilted "$(KILTED_PYTHON)"

lyrical-check:
	bash .ci/distribution-check lyrical "$(LYRICAL_PYTHON)"

constraints: $(BIN)/uv
	echo uv | $(BIN)/uv pip compile - pyproject.toml .ci/colcon.txt --extra dev --quiet --universal \
		--no-header --no-annotate --python-version 3.10 --override overrides.txt | grep -v "'never'" > $@.new
	{ echo '# Every version that the Makefile installs. Refresh it with `make constraints`.'; \
		cat $@.new; } > constraints.txt && rm $@.new

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "The ROS wheels need Python 3.10 to 3.14: install one, or name it with PYTHON=..."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv

.venv/installed: pyproject.toml setup.py constraints.txt overrides.txt | $(BIN)/uv
	@echo "Installing into .venv."
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv $(PINS) \
		--build-constraint constraints.txt --reinstall-package icu_head --editable '.[dev]'
	@$(BIN)/icu models
	@touch $@
