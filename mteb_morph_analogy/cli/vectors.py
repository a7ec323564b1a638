"""`morph-analogy vectors`."""

import argparse

from mteb_morph_analogy.cli.model_options import add_layer_arguments
from mteb_morph_analogy.cli.sources import add_source_arguments, given
from mteb_morph_analogy.errors import InputError

_TRAINING = ("trainer", "dimensions", "smoothing", "shift", "seed", "max_tokens", "text_column")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument("--encoder", metavar="NAME[@REVISION]", help="a model for mteb or sentence-transformers")
    add_layer_arguments(parser)
    parser.add_argument("--size", type=int, metavar="N", help="the number of words (default: 30000)")
    parser.add_argument("--out", required=True, metavar="FILE", help=".npz also keeps counts; .bin; else word2vec text")
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output")
    training = parser.add_argument_group("training on a corpus")
    training.add_argument("--trainer", choices=["svd", "skipgram", "cbow", "fasttext"], help="default: svd")
    training.add_argument("--dimensions", type=int, metavar="N", help="default: 300")
    training.add_argument("--smoothing", type=float, metavar="X", help="svd: power of context counts (default: 0.75)")
    training.add_argument("--shift", type=float, metavar="K", help="svd: subtract log K from PMI (default: 1)")
    training.add_argument("--seed", type=int, metavar="N", help="default: 0")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.languages import language
    from mteb_morph_analogy.text.files import refuse_existing
    from mteb_morph_analogy.vectors.formats import write_vectors

    if not args.language or bool(args.corpus) == bool(args.encoder):
        raise InputError("give --language, and either --corpus or --encoder")
    if misplaced := given(args, *(_TRAINING if args.encoder else ["words", "layer", "pooling"])):
        raise InputError(
            f"--{misplaced.popitem()[0].replace('_', '-')} goes with --{'corpus' if args.encoder else 'encoder'}"
        )
    if args.trainer not in (None, "svd") and (misplaced := given(args, "smoothing", "shift")):
        raise InputError(f"--{misplaced.popitem()[0]} goes with --trainer svd")
    refuse_existing(args.out, args.overwrite)
    if args.encoder:
        from mteb_morph_analogy.generation import encode_vectors
        from mteb_morph_analogy.models import word_encoder

        language(args.language)  # a mistyped code is refused before the model is loaded
        encoder = word_encoder(args.encoder, latest=True, **given(args, "layer", "pooling"))
        vectors = encode_vectors(encoder, args.language, **given(args, "words", "size"))
    else:
        from mteb_morph_analogy.vectors.training import train_vectors

        vectors = train_vectors(args.corpus, args.language, **given(args, "size", *_TRAINING))
    write_vectors(vectors, args.out, args.overwrite)
    print(f"Wrote {args.out}: {len(vectors.words):,} words, {vectors.matrix.shape[1]} dimensions")
