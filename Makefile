PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: lock run data quality test check format install clean

ENGLISH_TASKS = MorphParadigmEng MorphContrastEng MorphAnalogyEng MorphAnalogyCentroidEng

run: $(READY)
	$(BIN)/mteb run -m sentence-transformers/all-MiniLM-L6-v2 -t $(ENGLISH_TASKS)
	@$(BIN)/python -c "import mteb; print(mteb.ResultCache('results').load_results().to_dataframe().to_string(index=False))"

# See docs/data.md.
CACHE ?= $(HOME)/.cache/morph-analogy-data
# LANGUAGE is also a locale setting, so only a value on make's command line counts.
SOURCES = "$(CACHE)" $(if $(filter command,$(origin LANGUAGE)),$(LANGUAGE)) $(if $(CLONES),--clones "$(CLONES)")

data: $(READY)
	$(BIN)/python -m tasks.bring $(SOURCES)
	$(BIN)/python -m tasks.build $(SOURCES) $(if $(SHARED),--shared "$(SHARED)")

quality: $(READY)
	$(BIN)/python -m studies.quality $(SOURCES) $(if $(SHARED),--shared "$(SHARED)")

test: $(READY)
	$(BIN)/pytest

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

install: $(READY)

# Pins the newest versions that fit. A build's label, such as +cpu, is left off: it exists on one index only.
lock:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --editable ".[dev]"
	echo "# The versions that development and CI use. Written by make lock." > constraints.txt
	$(BIN)/pip list --format freeze --exclude-editable --exclude pip | sed 's/+.*//' >> constraints.txt

$(READY): constraints.txt pyproject.toml mteb_morph_analogy.pth
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@

clean:
	rm -rf $(VENV) dist results .mypy_cache .pytest_cache .ruff_cache
