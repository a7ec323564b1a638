"""From what a user names to a test in memory."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mteb_morph_analogy.dataset.manifest import BUNDLED, bundled_languages
from mteb_morph_analogy.dataset.model import AnyTest, Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange import analogies, similarity
from mteb_morph_analogy.interchange.columns import Columns
from mteb_morph_analogy.interchange.layouts import read_layout
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.hub_ids import hub_id
from mteb_morph_analogy.text.tables import read_lines


def load(spec: StrPath, columns: Columns | None = None) -> AnyTest:
    """Load a bundled language, a generated or BATS folder, a Hub id, or an analogy, relatedness or synonym file.

    `columns` says what each column of a file holds, as in "a,b,c,d,section", with "-" for one to pass over.
    """
    if columns is not None and (bundled_folder(spec) or hub_id(spec) or _is_stored(Path(spec))):
        raise InputError("is a generated dataset, whose columns are known; leave out --columns", spec)
    if bundled := bundled_folder(spec):
        if Path(spec, MANIFEST).exists() and not bundled.samefile(spec):
            raise InputError(
                f"{spec!r} is both a bundled language and a dataset here; "
                f"write ./{spec} for the folder, or the language's other code (such as en for eng) for the bundled one"
            )
        return _read_stored(bundled)
    if name := hub_id(spec):
        from mteb_morph_analogy.dataset.hub import download

        return replace(_read_stored(download(name)), name=name.partition("@")[0].rpartition("/")[2])
    path = Path(spec)
    if not (str(spec) and path.exists()):
        raise InputError(
            f"{str(spec)!r} is no file or folder, no Hub id (OWNER/NAME), "
            f"and none of the bundled languages ({', '.join(bundled_languages())})"
        )
    if path.name == MANIFEST:
        path = path.parent
    if _is_stored(path):
        return _read_stored(path)
    return analogies.read_folder(path, columns) if path.is_dir() else _read_file(path, columns)


def load_dataset(spec: StrPath, columns: Columns | None = None) -> Dataset:
    """Like `load`, where only analogies will do."""
    test = load(spec, columns)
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


def _read_stored(folder: Path) -> Dataset:
    from mteb_morph_analogy.dataset import store  # slow to import, and a file of questions does without it

    return store.read(folder)


def _is_stored(folder: Path) -> bool:
    return (folder / MANIFEST).exists() and not analogies.exported_sections(folder)


def _read_file(path: Path, columns: Columns | None) -> AnyTest:
    if not path.is_file():
        raise InputError("is a pipe or a device; save the test as a file", path)
    if columns is None and similarity.is_numbered([text for _, text in islice(read_lines(path), 20)]):
        return similarity.read_numbered(path)
    table, layout = read_layout(path, columns)
    if layout.kind == "relatedness":
        return similarity.read_relatedness(table, layout)
    if layout.kind == "synonyms":
        return similarity.read_synonyms(table, layout)
    return analogies.read_analogies(table, layout)
