"""Score the leaderboard's models, and write its page and picture: python tasks/leaderboard.py CACHE

CACHE is that of tasks/build.py, whose vectors spare the multilingual encoders most of their work.
The results are mteb's own files, in leaderboard/. Those already there are used again.
"""

import argparse
from pathlib import Path
from typing import Any

import mteb
from build import LABSE, MBERT, MULTILINGUAL_MINILM, ROOT, encoded
from mteb.models import ModelMeta

from mteb_morph_analogy import host, load, write_report
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.vectors.glove import glove

SIX = ("eng", "fra", "deu", "spa", "ara", "heb")
FOLDER = ROOT / "leaderboard"
PAGE = ROOT / "docs" / "leaderboard.md"
MARK = "<!-- tasks/leaderboard.py writes all that follows. -->\n\n"
CONTRASTS_ONLY = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
LANGUAGES = {
    "morph-analogy/char-ngrams": bundled_languages(),
    "stanford/glove-6B-50d": ["eng"],
    "sentence-transformers/all-MiniLM-L6-v2": ["eng"],
    "sentence-transformers/all-mpnet-base-v2": ["eng"],
    "intfloat/e5-small-v2": ["eng"],
    LABSE: SIX,
    MULTILINGUAL_MINILM: bundled_languages(),
    MBERT: SIX,
    CONTRASTS_ONLY: SIX,
}


def write_page(page: Path) -> None:
    introduction = page.read_text(encoding="utf-8").partition(MARK)[0]
    write_report([FOLDER], page, overwrite=True)
    page.write_text(introduction + MARK + page.read_text(encoding="utf-8"), encoding="utf-8")


def from_cache(name: str, meta: ModelMeta, code: str, cache: Path) -> Any:
    """An encoder's bfloat16 vectors for one language, filed under the encoder's own name and commit."""
    model = host.as_model(encoded(name, load(code).vocabulary, cache / code))
    model.mteb_model_meta = meta
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path)
    cache = parser.parse_args().cache
    for name, codes in LANGUAGES.items():
        model = host.as_model(glove(), name) if "glove" in name else host.as_model(name)
        for code in codes:
            if name in (LABSE, MBERT, MULTILINGUAL_MINILM):
                model = from_cache(name, model.mteb_model_meta, code, cache)
            tasks = [task for task in host.tasks(code) if name != CONTRASTS_ONLY or task.method == "contrast"]
            mteb.evaluate(model, tasks, cache=mteb.ResultCache(FOLDER), co2_tracker=False)
    write_page(PAGE)
    write_report([FOLDER], ROOT / "docs" / "img" / "report.png", overwrite=True)


if __name__ == "__main__":
    main()
