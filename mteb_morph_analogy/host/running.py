"""What `mteb.evaluate` does differently for our tasks. Other tasks reach it untouched."""

from collections.abc import Callable, Iterator
from typing import Any

from mteb import AbsTask

from mteb_morph_analogy.host.filing import may_have_changed, under_its_weights
from mteb_morph_analogy.host.task import WordTask


def evaluate_tasks(evaluate: Callable[..., Any], model: Any, tasks: Any, **options: Any) -> Any:
    """Call mteb's own `evaluate`, once for our tasks and once for any others."""
    if isinstance(tasks, Iterator):
        tasks = list(tasks)
    listed = [tasks] if isinstance(tasks, AbsTask) else list(tasks)
    ours = [task for task in listed if isinstance(task, WordTask)]
    if not ours:
        return evaluate(model, tasks, **options)
    result = _evaluate_ours(evaluate, model, ours, options)
    if others := [task for task in listed if not isinstance(task, WordTask)]:
        rest = evaluate(model, others, **options)
        result.task_results += rest.task_results
        result.exceptions = [*(result.exceptions or ()), *(rest.exceptions or ())]
    names = [task.metadata.name for task in listed]
    result.task_results.sort(key=lambda own: names.index(own.task_name))
    return result


def _evaluate_ours(evaluate: Callable[..., Any], model: Any, tasks: list[WordTask], options: dict[str, Any]) -> Any:
    """As one run, a language at a time, filed under the weights that the model has now."""
    from mteb_morph_analogy.host.memory import one_run

    model = under_its_weights(model)
    if may_have_changed(getattr(model, "mteb_model_meta", model)) and options.get("overwrite_strategy") != "only-cache":
        options = options | {"overwrite_strategy": "always"}
    languages = [task.metadata.eval_langs for task in tasks]
    with one_run():
        return evaluate(model, sorted(tasks, key=lambda task: languages.index(task.metadata.eval_langs)), **options)
