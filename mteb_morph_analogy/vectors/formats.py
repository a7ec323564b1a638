"""Vector files: telling their formats apart, and choosing one to write."""

from pathlib import Path

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, create_bytes, open_bytes, write_whole
from mteb_morph_analogy.vectors import npz, word2vec
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.order import begins_alphabetically, check_cut

_PICKLE = (
    "is a pickle, such as a model saved by gensim, and opening one can run any code. If you trust it, convert it: "
    "gensim.utils.SaveLoad.load(PATH), then .save_word2vec_format('vectors.bin', binary=True) on the result or its .wv"
)
_REFUSED = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"(dp0\n", b"(lp0\n", b"}q\x00", b"ccopy_reg\n"): _PICKLE,
    (b"\xba\x16\x4f\x2f",): (
        "is a fastText model. Give its .vec file, or convert it: "
        "gensim.models.fasttext.load_facebook_vectors(PATH).save_word2vec_format('vectors.bin', binary=True)"
    ),
    (b"\x93NUMPY",): "is a NumPy array, which has no words. In Python, pass Vectors(words, numpy.load(PATH))",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ"): "is compressed, but its name does not say so; add .gz, .bz2 or .xz to it",
}


def read_vectors(path: StrPath, limit: int | None = None) -> Vectors:
    """Read word2vec text or binary, GloVe, fastText .vec or our .npz, whatever the file is called.

    Reading stops after `limit` words, which is refused if the file is in alphabetical order and has more. Of a word
    that is listed twice, the first row counts.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the number of words to read must be at least 1, got {limit}")
    if Path(path).exists() and not Path(path).is_file():
        raise InputError("is a folder or a pipe; give a vector file, which may be compressed", path)
    with open_bytes(path) as stream:
        start = stream.read(word2vec.LONGEST_LINE)
    for signatures, message in _REFUSED.items():
        if start.startswith(signatures):
            raise InputError(message, path)
    vectors = _read(path, start, limit)
    if limit == len(vectors.words) and begins_alphabetically(vectors.words):
        check_cut(_read(path, start, limit + 1).words, limit, path)
    return vectors


def _read(path: StrPath, start: bytes, limit: int | None) -> Vectors:
    return npz.read(path, limit) if start.startswith(b"PK\x03\x04") else word2vec.read(path, start, limit)


def write_vectors(vectors: Vectors, path: StrPath, overwrite: bool = False) -> None:
    """Write .npz, which also keeps counts and name; word2vec binary for .bin; and otherwise word2vec text.

    A further ending such as .gz compresses the last two.
    """
    endings = Path(str(path).lower()).suffixes
    with write_whole(path, overwrite) as draft, create_bytes(draft) as stream:
        if endings[-1:] == [".npz"]:
            npz.write(vectors, stream)
        else:
            word2vec.write(vectors, stream, binary=".bin" in endings[-2:])
