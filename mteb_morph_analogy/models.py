"""From what a user gives as an encoder to a `WordEncoder`, loading mteb only for a model that needs it."""

from typing import Any

from mteb_morph_analogy.vectors.model import WordEncoder
from mteb_morph_analogy.vectors.ngrams import CharNgrams


def word_encoder(model: Any, latest: bool = False) -> WordEncoder:
    """`latest` takes a bare name for the model's main branch, not for the revision that mteb lists."""
    if hasattr(model, "encode_words"):
        return model
    if isinstance(model, str) and model.removeprefix("morph-analogy/") == CharNgrams.name:
        return CharNgrams()
    from mteb_morph_analogy.host.encoding import load_encoder

    return load_encoder(model, latest=latest)
