# Needs only Python 3.11 or newer and make.
#   make run ARGS="--host 0.0.0.0"    options for `serve`, or for pytest with `make test`
#   make run EXTRAS="cluster speech"  optional dependencies
#   make run PYTHON=python3.13        another interpreter
PYTHON ?= python3

# Set-up is done again when the lock, the interpreter or the extras change.
CHOICE := $(shell echo "$(PYTHON) $(EXTRAS)" | cksum | cut -d' ' -f1)
SYNC = UV_PROJECT_ENVIRONMENT=.venv .uv/bin/uv sync --quiet --frozen --inexact --no-python-downloads \
	--python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" $(addprefix --extra ,$(EXTRAS))

unexport PYTHONDONTWRITEBYTECODE VIRTUAL_ENV

.PHONY: run demo test test-lengthy lint install

run: install
	@exec .venv/bin/python manage.py serve $(ARGS)

demo: install
	@RESEARCH_EMBEDDING_MODEL=none .venv/bin/python manage.py research "What happens to a run when its worker is killed?" \
		$(addprefix --docs ,$(wildcard docs/*.md)) --depth quick --no-model

test: .venv/tools-$(CHOICE)
	.venv/bin/python -m pytest -n 3 --dist loadfile -m "not lengthy" $(ARGS)

test-lengthy: .venv/tools-$(CHOICE)
	.venv/bin/python -m pytest -n 2 --dist loadfile -m lengthy $(ARGS)

lint: .venv/tools-$(CHOICE)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/python -m django makemigrations --check --dry-run --settings tests.settings

install: .venv/product-$(CHOICE)

.venv/product-$(CHOICE): uv.lock pyproject.toml | .uv/bin/uv
	@echo "Installing Deertrail into .venv. This is done once." >&2
	@rm -f .venv/product-* .venv/tools-*
	@$(SYNC) --no-dev
	@.venv/bin/python -m portal.bytecode
	@touch $@

.venv/tools-$(CHOICE): .venv/product-$(CHOICE)
	@$(SYNC)
	@touch $@

.uv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Deertrail needs Python 3.11 or newer, and $(PYTHON) is not that. Try: make PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) -m venv .uv >/dev/null 2>&1 || { rm -rf .uv; \
		echo "$(PYTHON) cannot create a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 1; }
	@.uv/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<1" >&2
	@.uv/bin/uv pip uninstall --quiet --python .uv/bin/python pip setuptools
