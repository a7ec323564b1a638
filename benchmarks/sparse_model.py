"""Score a sparse model as wide as SPLADE on the English analogies, under a cap on memory.

    python benchmarks/sparse_model.py

The model counts a word's character n-grams in 30,522 dimensions. As a dense matrix, its vectors would take 3.7 GB.
"""

import resource
import sys
import time

from sklearn.feature_extraction.text import HashingVectorizer

from mteb_morph_analogy import evaluate

CAP = 4 << 30


class SparseModel:
    mteb_model_meta = None

    def encode(self, inputs, **kwargs):
        hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=30_522)
        return hasher.transform(text for batch in inputs for text in batch["text"])


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    result = evaluate("eng", SparseModel())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"accuracy {result.accuracy:.1%}; {time.process_time():.1f} s of CPU, {peak / 1e6:.0f} MB")
