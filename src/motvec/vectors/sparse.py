"""The little of a sparse matrix that pooling and a linear model need, without SciPy."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.arrays import Floats, slices
from motvec.vectors.quantized import QuantizedMatrix

Indices = NDArray[np.integer]
Dense = NDArray[np.float16] | Floats | QuantizedMatrix

_BLOCK_ENTRIES = 1 << 14
_GATHERED_NUMBERS = 1 << 17  # at a time, which the CPU's cache holds


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """Entries in coordinate form, sorted by row."""

    rows: Indices
    columns: Indices
    values: Floats
    shape: tuple[int, int]

    def __getitem__(self, mask: NDArray[np.bool_]) -> "SparseMatrix":
        """The rows where `mask` is true."""
        kept, new_rows = mask[self.rows], np.cumsum(mask, dtype=np.int32) - 1
        shape = (int(mask.sum()), self.shape[1])
        return SparseMatrix(new_rows[self.rows[kept]], self.columns[kept], self.values[kept], shape)

    @cached_property
    def T(self) -> "SparseMatrix":  # noqa: N802
        order = np.argsort(self.columns, kind="stable")
        shape = (self.shape[1], self.shape[0])
        return SparseMatrix(self.columns[order], self.rows[order], self.values[order], shape)

    def __matmul__(self, dense: Dense) -> Floats:
        return self.multiply(dense, np.zeros((self.shape[0], dense.shape[1]), np.float32))

    def multiply(self, dense: Dense, out: Floats) -> Floats:
        """Write the product in `out`, whose rows stay as they are where this matrix has none."""
        entries = 1 + _GATHERED_NUMBERS // dense.shape[1]

        def product(columns: Indices, values: Floats) -> Floats:
            gathered = dense.take(columns, 0).astype(np.float32, copy=False)
            sums: Floats = values[:, None] @ gathered
            return sums[:, 0]

        for rows, columns, values in self._blocks:
            for some in slices(len(rows), 1 + entries // columns.shape[1]):
                parts = slices(columns.shape[1], entries)  # several, for a very long row
                products = (product(columns[some, part], values[some, part]) for part in parts)
                out[rows[some]] = reduce(np.add, products)
        return out

    @cached_property
    def _blocks(self) -> list[tuple[Indices, Indices, Floats]]:
        """Rows of similar length, padded with zeros, so that BLAS can multiply them in batches."""
        lengths = np.bincount(self.rows, minlength=self.shape[0])
        starts, order = np.cumsum(lengths) - lengths, np.argsort(-lengths, kind="stable")
        remaining, blocks = order[: np.count_nonzero(lengths)], []
        while len(remaining):
            width = lengths[remaining[0]]
            rows = remaining[: 1 + _BLOCK_ENTRIES // width]
            rows = rows[3 * lengths[rows] > 2 * width]  # so that under a third is padding
            is_entry = np.arange(width) < lengths[rows, None]
            entries = (starts[rows, None] + np.arange(width)) * is_entry
            blocks.append((rows, self.columns[entries], self.values[entries] * is_entry))
            remaining = remaining[len(rows) :]
        return blocks
