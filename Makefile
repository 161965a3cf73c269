BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
READY := .venv/.ready

.PHONY: setup demo test mutants bench

setup: $(READY)

$(READY): environment.yml pyproject.toml
	rm -rf .venv
ifdef CONDA
	"$(CONDA)" env create --quiet --yes --prefix "$(CURDIR)/.venv" --file environment.yml
else
	python3 -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable ".[dev]"
endif
	touch $@

demo: $(READY)
	"$(BIN)/course" demo

test: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/course" build --check
	"$(BIN)/pytest" -q -n auto --dist loadfile --durations 10 --nbval --nbval-current-env tests solutions

mutants: $(READY)
	"$(BIN)/course" verify --mutants

bench: $(READY)
	"$(BIN)/python" -m benchmark
