"""Morphological analogy benchmarks for MTEB, discovered without supervision.

Importing this package registers its tasks with mteb. Each name below is loaded when it is first used.
"""

import importlib

from mteb_morph_analogy import hook

TYPE_CHECKING = False  # typing is slow to import, and the start-up hook imports this module
if TYPE_CHECKING:
    from mteb_morph_analogy.dataset.audit import audit as audit
    from mteb_morph_analogy.dataset.hub import publish as publish
    from mteb_morph_analogy.dataset.model import Dataset as Dataset
    from mteb_morph_analogy.errors import InputError as InputError
    from mteb_morph_analogy.evaluation import compare as compare
    from mteb_morph_analogy.evaluation import evaluate as evaluate
    from mteb_morph_analogy.generation import encode_vectors as encode_vectors
    from mteb_morph_analogy.generation import generate as generate
    from mteb_morph_analogy.generation import induce as induce
    from mteb_morph_analogy.host.evaluator import MorphEvaluator as MorphEvaluator
    from mteb_morph_analogy.induction.findings import Induction as Induction
    from mteb_morph_analogy.interchange.export import export as export
    from mteb_morph_analogy.loading import load as load
    from mteb_morph_analogy.report.writing import write_report as write_report
    from mteb_morph_analogy.vectors.formats import read_vectors as read_vectors
    from mteb_morph_analogy.vectors.formats import write_vectors as write_vectors
    from mteb_morph_analogy.vectors.model import Vectors as Vectors
    from mteb_morph_analogy.vectors.training import train_vectors as train_vectors

_HOMES = {
    "Dataset": "dataset.model",
    "Induction": "induction.findings",
    "InputError": "errors",
    "MorphEvaluator": "host.evaluator",
    "Vectors": "vectors.model",
    "audit": "dataset.audit",
    "compare": "evaluation",
    "encode_vectors": "generation",
    "evaluate": "evaluation",
    "export": "interchange.export",
    "generate": "generation",
    "induce": "generation",
    "load": "loading",
    "publish": "dataset.hub",
    "read_vectors": "vectors.formats",
    "train_vectors": "vectors.training",
    "write_report": "report.writing",
    "write_vectors": "vectors.formats",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


hook.install()
