"""Text to word ids on disk. Start at `encoding.py`, the only module used from outside.

`block_encoder` turns a block of text into ids, with `tokenizing` and the hash table of `interning`.
`segments` takes over when the distinct words do not fit in memory.
"""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]

LINE_BREAK = 0
TOO_LONG = 1
RARE = 2  # shared by the rarest words of a text that has too many distinct ones
FIRST_WORD = 3
