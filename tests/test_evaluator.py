"""`MorphEvaluator`, alone and in the Trainer of the manual's example."""

import re
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from host_toys import STEMS, toy_dataset, with_paradigms
from sentence_transformers import SentenceTransformer
from tiny_models import save_tiny

from mteb_morph_analogy import InputError, MorphEvaluator, evaluate

MANUAL = (Path(__file__).parent.parent / "docs/models.md").read_text(encoding="utf-8")


@pytest.fixture
def model(tmp_path):
    return SentenceTransformer(str(save_tiny("bert", tmp_path / "tiny")), local_files_only=True)


def test_it_scores_the_core_tasks_that_a_dataset_has(model):
    dataset = with_paradigms(toy_dataset())
    state = torch.get_rng_state()
    metrics = MorphEvaluator(dataset)(model)
    assert torch.equal(state, torch.get_rng_state())
    vectors = dataset.vocabulary, model.encode(dataset.vocabulary)
    contrast, paradigm = (evaluate(dataset, vectors, method).accuracy for method in ("contrast", "paradigm"))
    mean = (contrast + paradigm) / 2
    assert metrics == {"morph_toy_contrast": contrast, "morph_toy_paradigm": paradigm, "morph_accuracy": mean}
    assert list(MorphEvaluator(toy_dataset(), name="dev")(model)) == ["dev_toy_contrast", "dev_accuracy"]


def test_a_dataset_without_core_tasks_is_refused_before_training():
    with pytest.raises(InputError, match="no paradigm or contrast"):
        MorphEvaluator(toy_dataset(contrasts=False))


@pytest.mark.usefixtures("in_tmp_path")
def test_the_manuals_example_keeps_the_best_checkpoint(model):
    (code,) = (block for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL) if "Trainer" in block)
    names = {"model": model, "pairs": Dataset.from_dict({"anchor": STEMS, "positive": [f"{s}s" for s in STEMS]})}
    exec(code, names)
    state = names["trainer"].state
    scores = [entry["eval_morph_accuracy"] for entry in state.log_history if "eval_morph_accuracy" in entry]
    assert len(scores) == 3 and state.best_metric == max(scores) == names["evaluator"](model)["morph_accuracy"]
    assert "Morph" in (Path(state.best_model_checkpoint) / "README.md").read_text(encoding="utf-8")
