"""Scoring character n-grams where the results lack them."""

from collections.abc import Mapping, Sequence

from tqdm import tqdm

from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.manifest import BUNDLED, bundled_languages, read_manifest
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.evaluation import evaluate
from mteb_morph_analogy.report.scores import BASELINE, Score, as_score

_MAX_QUESTIONS = 200_000
_MAX_CANDIDATES = 100_000


def bundled_hashes() -> dict[str, str]:
    """For each bundled language, its content hash."""
    return {code: read_manifest(BUNDLED / code)["content_hash"] for code in bundled_languages()}


def missing_baselines(scores: Sequence[Score], given: Mapping[str, Dataset]) -> list[Score]:
    """Those that are cheap, and whose very dataset is bundled or is among the given ones, which go by hash."""
    bundled = {content_hash: code for code, content_hash in bundled_hashes().items()}
    scores = [score for score in scores if not score.conditions]
    present = {(score.task, score.content_hash) for score in scores if score.baseline}
    wanted = {
        key: score
        for score in scores
        if (key := (score.task, score.content_hash)) not in present
        and (score.content_hash in given or score.content_hash in bundled)
        and score.method in ("contrast", "add", "mul", "centroid")
        and score.questions <= _MAX_QUESTIONS
    }
    found = []
    for score in tqdm(wanted.values(), desc="Scoring the baseline", disable=None, delay=1, leave=False):
        dataset = given.get(score.content_hash) or store.read(BUNDLED / bundled[score.content_hash])
        if score.method == "contrast" or 0 < len(dataset.vocabulary or ()) <= _MAX_CANDIDATES:
            result = evaluate(dataset, BASELINE, score.method, include_asked=score.include_asked)
            found.append(as_score(result.to_dict(), "the computed baseline"))
    return found
