"""Posting results to a model's page on the Hugging Face Hub."""

from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import HfApi, errors, get_token
from mteb.results import ModelResult, TaskResult

from mteb_morph_analogy.dataset.hub import one_line
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.catalog import tasks


def post_results(model: str, revision: str, files: Iterable[Path], dataset: str | None = None) -> None:
    """Open a pull request on the model's repository, with a file in `.eval_results` for each task.

    The tasks are bundled ones that are published, or those of the Hub's `dataset`.
    """
    if dataset:
        tasks(dataset)
    results = [TaskResult.from_disk(path) for path in files]
    if not get_token():
        raise InputError("posting needs a token with write access; run `hf auth login`, or set HF_TOKEN")
    with one_line(model, "posted to"):
        try:
            HfApi().model_info(model, revision=revision)
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError):
            raise InputError(f"is no model on the Hub with the revision {revision}; upload it first", model) from None
        ModelResult(model_name=model, model_revision=revision, task_results=results).push_model_results(create_pr=True)
