"""The analogy methods as plain float64 loops, and small random tests to try them on."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.vectors.model import Vectors


class Oracle:
    """Matches words as gensim does: whatever their case, the first spelling giving the vector."""

    def __init__(self, vectors):
        rows = [(w, x) for w, x in zip(vectors.words, vectors.matrix.astype(np.float64), strict=True)]
        rows = [(w, x / np.linalg.norm(x)) for w, x in rows if np.isfinite(x).all() and x.any()]
        self.spelt = [w for w, _ in rows]
        self.words = np.array([w.lower() for w in self.spelt])
        self.matrix = np.array([x for _, x in rows])
        self.vector = {w.lower(): x for w, x in reversed(rows)}

    def questions(self, section, method, include_asked=False):
        """For each question, its own words, its right answers, and every candidate's score if it is covered."""
        pairs = [
            (p.source.lower(), p.target.lower(), {w.lower() for w in (p.target, *p.alternatives)})
            for p in section.pairs
        ]
        whole = list(dict.fromkeys((c, d) for c, d, _ in pairs if c in self.vector and d in self.vector))
        if method in ("add", "mul"):
            for i, j in section.questions():
                (a, b, _), (c, _, right) = pairs[i], pairs[j]
                covered = {a, b, c} <= set(self.vector) and right & set(self.vector)
                yield {a, b, c}, right, self.three_cosines(a, b, c, method) if covered else None
            return
        for c, d, right in pairs:
            others = [pair for pair in whole if include_asked or pair != (c, d)]
            if not (others and c in self.vector and right & set(self.vector)):
                yield {c}, right, None
            elif method == "centroid":
                mean = np.mean([self.vector[b] - self.vector[a] for a, b in others], axis=0)
                yield {c}, right, self.matrix @ (self.vector[c] + mean)
            else:
                yield {c}, right, self.matrix @ self.vector[c] * self.probabilities(whole, others)

    def three_cosines(self, a, b, c, method):
        a, b, c = (self.matrix @ self.vector[word] for word in (a, b, c))
        if method == "add":
            return b - a + c
        return np.log(np.maximum((b + 1) / 2 * (c + 1) / 2 / ((a + 1) / 2 + 0.001), 1e-30))

    def probabilities(self, whole, used):
        drawn = dict(zip(whole, np.random.default_rng(0).integers(len(self.words), size=len(whole)), strict=True))
        features = [x for a, b in used for x in (self.vector[b], *[self.vector[a]] * 4, self.matrix[drawn[a, b]])]
        model = LogisticRegression(class_weight="balanced", solver="newton-cholesky", tol=1e-12)
        return model.fit(features, [1, 0, 0, 0, 0, 0] * len(used)).predict_proba(self.matrix)[:, 1]

    def rank(self, own, right, scores):
        """None if the question is not covered; infinity if no right answer may be given."""
        if scores is None:
            return None
        allowed, is_right = ~np.isin(self.words, list(own)), np.isin(self.words, list(right))
        if not (allowed & is_right).any():
            return np.inf
        return 1 + int(np.sum(scores[allowed & ~is_right] >= scores[allowed & is_right].max() - 1e-6))


def random_case(seed, size=150):
    """Vectors with duplicates, ties, zero rows and case variants; sections of every shape, with missing words."""
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(size, random.integers(6, 20)))
    matrix[1::2] = matrix[::2] + random.normal(size=matrix.shape[1]) / 2 + matrix[1::2] * random.choice([0.3, 1])
    if seed % 3 == 0:
        matrix = matrix.round()
    for row in random.integers(size, size=size // 8):
        matrix[row] = matrix[random.integers(size)] * random.choice([1, 3.7])
    matrix[random.integers(size, size=4), :] = [[0], [0], [np.nan], [np.inf]]
    words = [f"w{i}" for i in range(size)]
    for i in range(size - 20, size):
        words[i] = f"W{(i - size + 20) * 3}"

    def pair():
        i = 2 * random.integers(size // 2)
        target = i + 1 if random.random() < 0.8 else random.integers(size // 2)
        return Pair(f"w{i}", f"w{target}", tuple(f"W{k}" for k in random.integers(size, size=random.choice([0, 0, 3]))))

    sections = [Section(f"full {n}", [pair() for _ in range(n)]) for n in (0, 1, 2, 17)]
    sections.append(Section("listed", [pair() for _ in range(12)], listed=random.integers(12, size=(60, 2))))
    return Dataset("random", sections), Vectors(words, matrix)
