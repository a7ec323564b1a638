import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from host_toys import naive_accuracy, save_toy, toy_dataset, toy_vector

from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.model import Vectors

ROOT = Path(__file__).parent.parent
START = f"import site, sys; site.addpackage({str(ROOT)!r}, 'mteb_morph_analogy.pth', set())\n"


def python(code, *options, **environment):
    done = subprocess.run(
        [sys.executable, *options, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_start_up_imports_nothing():
    code = f"import site, sys; before = set(sys.modules)\n{START}print(set(sys.modules) - before, len(sys.meta_path))"
    hooked, off = (python(code, "-S", MORPH_ANALOGY_HOOK=value).stdout.rsplit(maxsplit=1) for value in "10")
    assert "morph" not in hooked[0] and hooked[0].count(",") == off[0].count(",")
    assert int(hooked[1]) == int(off[1]) + 1


@pytest.mark.parametrize("paths", [[], [ROOT]], ids=["our package is gone", "mteb has changed"])
def test_the_hook_never_breaks_mteb(paths, tmp_path):
    (tmp_path / "mteb.py").write_text("answer = 42")
    code = f"{START}sys.path[:] = {list(map(str, [tmp_path, *paths]))} + [p for p in sys.path if p]\n"
    done = python(code + "import mteb; print(mteb.answer)", "-S", "-W", "error", MORPH_ANALOGY_HOOK="1", PYTHONPATH="")
    assert done.stdout == "42\n"
    assert done.stderr.count("could not register") == len(paths)


@pytest.mark.parametrize(
    "imports",
    [
        "import mteb_morph_analogy; assert 'mteb' not in sys.modules; import mteb_morph_analogy.host.metadata, mteb",
        "import mteb; assert 'mteb_morph_analogy' not in sys.modules; import mteb_morph_analogy",
    ],
)
def test_importing_the_package_registers_in_either_order(imports, tmp_path):
    code = f"import sys; {imports}; print(len(mteb.get_benchmark('MorphAnalogy(custom)')), 'torch' in sys.modules)"
    done = python(code, MORPH_ANALOGY_HOOK="0", MORPH_ANALOGY_DATASETS=str(save_toy(tmp_path / "toy")))
    assert done.stdout == "2 False\n" and "could not register" not in done.stderr


def test_the_unmodified_command_runs_a_vector_file_on_a_folder(tmp_path):
    words = toy_dataset().vocabulary
    write_vectors(Vectors(words, np.array([toy_vector(word) for word in words])), tmp_path / "mine.vec")
    command = [sys.executable, "-m", "mteb", "run", "-m", "mine.vec", "-b", "MorphAnalogy(custom)"]
    environment = os.environ | {"MORPH_ANALOGY_DATASETS": str(save_toy(tmp_path / "toy")), "MORPH_ANALOGY_HOOK": "1"}
    subprocess.run(command, env=environment, cwd=tmp_path, check=True)
    (file,) = tmp_path.glob("results/results/local__mine.vec@*/*/MorphAnalogyEng-*.json")
    found = json.loads(file.read_text())["scores"]["test"][0]["main_score"]
    assert found == pytest.approx(naive_accuracy(toy_dataset(), toy_vector), abs=1e-6)


def test_each_addition_stands_alone_and_no_score_is_shared(tmp_path):
    code = f"""
import importlib, mteb, numpy as np
from mteb.models import ModelMeta
# As if mteb had renamed a private function, and lost its registry of benchmarks.
host = importlib.import_module("mteb.evaluate")
check_cache = host.__dict__.pop("_check_cache")
del importlib.import_module("mteb.benchmarks.get_benchmark").BENCHMARK_REGISTRY
import mteb_morph_analogy.host
host._check_cache = check_cache
from host_toys import toy_vector

class Unnamed:
    mteb_model_meta = ModelMeta.create_empty()
    def __init__(self, vector): self.vector = vector
    def encode(self, inputs, **options): return np.array([self.vector(w) for batch in inputs for w in batch["text"]])

mteb.get_task("MorphAnalogyEng"), mteb.get_model("morph-analogy/char-ngrams")
task, cache = mteb_morph_analogy.host.tasks({str(save_toy(tmp_path / "toy"))!r})[0], mteb.ResultCache({str(tmp_path)!r})
for vector in (toy_vector, lambda word: np.ones(4)):
    print(mteb.evaluate(Unnamed(vector), task, cache=cache).task_results[0].get_score())
"""
    done = python(code, MORPH_ANALOGY_HOOK="0", PYTHONPATH=os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
    assert list(map(float, done.stdout.split())) == pytest.approx([naive_accuracy(toy_dataset(), toy_vector), 0])
    assert "_check_cache" in done.stderr and "BENCHMARK_REGISTRY" in done.stderr
