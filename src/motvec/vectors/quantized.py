"""Matrices kept as float16 or int8, dequantised to float32 a few rows at a time."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

_BLOCK_NUMBERS = 1 << 17  # dequantised at a time, to stay in the CPU cache


@dataclass(frozen=True, eq=False)
class QuantizedMatrix:
    values: NDArray[np.float16] | NDArray[np.int8]  # (rows, dim)
    scales: NDArray[np.float32] | None = None  # (rows,): the scale of each int8 row

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The stored type."""
        return self.values.dtype

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> NDArray[np.float32]:
        """Index rows, as in an array."""
        rows: NDArray[np.float32] = self.values[index].astype(np.float32)
        if self.scales is not None:
            rows *= self.scales[index][..., None]
        return rows

    def take(self, rows: Any, axis: Literal[0]) -> NDArray[np.float32]:
        return self[rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    def __matmul__(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        products = np.empty(len(self), np.float32)
        step = max(1, _BLOCK_NUMBERS // len(vector))
        for start in range(0, len(self), step):
            block = self.values[start : start + step].astype(np.float32)
            np.matmul(block, vector, out=products[start : start + step])
        if self.scales is not None:
            products *= self.scales
        return products


def to_int8(rows: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers from -127 to 127, and the scale of each row."""
    scales = np.abs(rows).max(axis=1) / 127
    scaled = rows / np.where(scales > 0, scales, 1)[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales
