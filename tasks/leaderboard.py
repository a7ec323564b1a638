"""Score the leaderboard's models, and write its page and picture: python tasks/leaderboard.py

The results are mteb's own files, in leaderboard/. Those already there are used again.
"""

from pathlib import Path

import mteb
from build import LABSE, MBERT, MULTILINGUAL_MINILM, ROOT, glove
from labelling import SIX

from mteb_morph_analogy import host, write_report
from mteb_morph_analogy.dataset.manifest import bundled_languages

FOLDER = ROOT / "leaderboard"
PAGE = ROOT / "docs" / "leaderboard.md"
MARK = "<!-- tasks/leaderboard.py writes all that follows. -->\n\n"
LANGUAGES = {
    "morph-analogy/char-ngrams": bundled_languages(),
    "stanford/glove-6B-50d": ["eng"],
    "sentence-transformers/all-MiniLM-L6-v2": ["eng"],
    "sentence-transformers/all-mpnet-base-v2": ["eng"],
    "intfloat/e5-small-v2": ["eng"],
    LABSE: SIX,
    MBERT: SIX,
    MULTILINGUAL_MINILM: bundled_languages(),
}


def write_page(page: Path) -> None:
    introduction = page.read_text(encoding="utf-8").partition(MARK)[0]
    write_report([FOLDER], page, overwrite=True)
    page.write_text(introduction + MARK + page.read_text(encoding="utf-8"), encoding="utf-8")


def main() -> None:
    for name, codes in LANGUAGES.items():
        model = host.as_model(glove(), name) if "glove" in name else host.as_model(name)
        tasks = [task for code in codes for task in host.tasks(code)]
        mteb.evaluate(model, tasks, cache=mteb.ResultCache(FOLDER), co2_tracker=False)
    write_page(PAGE)
    write_report([FOLDER], ROOT / "docs" / "img" / "report.png", overwrite=True)


if __name__ == "__main__":
    main()
