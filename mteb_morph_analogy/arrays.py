"""The array types, and the arithmetic on them that every part needs."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def unit(matrix: NDArray[np.floating]) -> Floats:
    """Rows scaled to length one. A zero or non-finite row, which stands for a missing word, becomes zero."""
    with np.errstate(all="ignore"):
        lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix, dtype=np.float64))
        known = np.isfinite(lengths) & (lengths > 0)
        scaled = np.divide(matrix, lengths[..., None].astype(np.float32), dtype=np.float32)
    scaled[~known] = 0
    return scaled
