"""From what a user names to a test in memory."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.manifest import BUNDLED, bundled_languages
from mteb_morph_analogy.dataset.model import AnyTest, Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange import analogies, similarity
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.hub_ids import hub_id
from mteb_morph_analogy.text.tables import is_json, read_lines, read_table


def load(spec: StrPath) -> AnyTest:
    """Load a bundled language, a generated or BATS folder, a Hub id, or an analogy, relatedness or synonym file."""
    if bundled := bundled_folder(spec):
        if Path(spec, MANIFEST).exists() and not bundled.samefile(spec):
            raise InputError(
                f"{spec!r} is both a bundled language and a dataset here; "
                f"write ./{spec} for the folder, or the language's other code (such as en for eng) for the bundled one"
            )
        return store.read(bundled)
    if name := hub_id(spec):
        from mteb_morph_analogy.dataset.hub import download

        return replace(store.read(download(name)), name=name.partition("@")[0].rpartition("/")[2])
    path = Path(spec)
    if not (str(spec) and path.exists()):
        raise InputError(
            f"{str(spec)!r} is no file or folder, no Hub id (OWNER/NAME), "
            f"and none of the bundled languages ({', '.join(bundled_languages())})"
        )
    if path.name == MANIFEST:
        path = path.parent
    if not path.is_dir():
        return _read_file(path)
    if (path / MANIFEST).exists() and not analogies.exported_sections(path):
        return store.read(path)
    return analogies.read_folder(path)


def load_dataset(spec: StrPath) -> Dataset:
    """Like `load`, where only analogies will do."""
    test = load(spec)
    if not isinstance(test, Dataset):
        raise InputError(f"is a test of {type(test).__name__.lower()}, but analogies are needed here", spec)
    return test


def bundled_folder(spec: StrPath) -> Path | None:
    """The folder of the bundled language with this code, if there is one."""
    if isinstance(spec, str) and re.fullmatch("[A-Za-z]{2,3}", spec):
        with suppress(InputError):
            if (code := language(spec).code) in bundled_languages():
                return BUNDLED / code
    return None


def _read_file(path: Path) -> AnyTest:
    if not path.is_file():
        raise InputError("is a pipe or a device; save the test as a file", path)
    start = [text for _, text in islice(read_lines(path), 20)]
    if is_json(path, "".join(start)):
        return similarity.read_synonym_json(path)
    if similarity.is_numbered(start):
        return similarity.read_numbered(path)
    table = read_table(path, analogies.COLUMN_NAMES | similarity.COLUMN_NAMES)
    if (key := similarity.answer_column(table)) is not None:
        return similarity.read_synonym_table(table, key)
    if (rating := similarity.rating_column(table)) is not None:
        return similarity.read_relatedness(table, rating)
    if len(table.word_columns) > 4 and len(table.sample) > len(table.titles) and not analogies.word_columns(table):
        return similarity.read_synonym_table(table, None)
    return analogies.read_analogies(table)
