"""The scores of character n-grams, for results that lack them: shipped with the bundled data, or else computed."""

import gzip
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.manifest import BUNDLED, bundled_languages, read_manifest
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.evaluation import evaluate
from mteb_morph_analogy.report.scores import BASELINE, CORE, Score, as_score, read_file
from mteb_morph_analogy.text.files import write_whole

_MAX_QUESTIONS = 200_000
_MAX_CANDIDATES = 100_000


def bundled_hashes() -> dict[str, str]:
    """For each bundled language, its content hash."""
    return {code: read_manifest(BUNDLED / code)["content_hash"] for code in bundled_languages()}


def read_bundled(code: str) -> Dataset:
    return store.read(BUNDLED / code)


def write_baseline(code: str) -> Path:
    """Score character n-grams on each task of a bundled language, and keep the results beside its folder."""
    dataset = read_bundled(code)
    results = [evaluate(dataset, BASELINE, kind.method).to_dict() for kind in kinds_in(dataset.info)]
    text = json.dumps(results, ensure_ascii=False, separators=(",", ":"))
    with write_whole(_shipped_file(code), overwrite=True) as draft:
        draft.write_bytes(gzip.compress(text.encode(), mtime=0))
    return _shipped_file(code)


def shipped_baseline(code: str) -> list[Score]:
    return read_file(_shipped_file(code)) if _shipped_file(code).exists() else []


def _shipped_file(code: str) -> Path:
    """Outside the dataset's folder, which holds only what is published."""
    return BUNDLED / "baselines" / f"{code}.json.gz"


def missing_baselines(scores: Sequence[Score], given: Mapping[str, Dataset]) -> list[Score]:
    """Those that are shipped; and those that are cheap, if their very dataset is bundled or given (by its hash)."""
    bundled = {content_hash: code for code, content_hash in bundled_hashes().items()}
    scores = [score for score in scores if not score.conditions]
    present = {(score.task, score.content_hash) for score in scores if score.model == BASELINE}
    wanted = {key: score for score in scores if (key := (score.task, score.content_hash)) not in present}
    found = [
        score
        for code in sorted({bundled[content_hash] for _, content_hash in wanted if content_hash in bundled})
        for score in shipped_baseline(code)
        if wanted.pop((score.task, score.content_hash), None)
    ]
    to_compute = [
        score
        for score in wanted.values()
        if (score.content_hash in given or score.content_hash in bundled)
        and score.method in (*CORE, "add", "mul", "centroid")
        and score.questions <= _MAX_QUESTIONS
    ]
    for score in tqdm(to_compute, desc="Scoring the baseline", disable=None, delay=1, leave=False):
        dataset = given.get(score.content_hash) or read_bundled(bundled[score.content_hash])
        if score.method in CORE or 0 < len(dataset.vocabulary or ()) <= _MAX_CANDIDATES:
            result = evaluate(dataset, BASELINE, score.method, include_asked=score.include_asked)
            found.append(as_score(result.to_dict(), "the computed baseline"))
    return found
