from array import array
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from motvec.corpus import duplicates

HASHES = st.integers(0, 20) | st.integers(2**64 - 5, 2**64 - 1)


@given(st.lists(st.lists(HASHES, min_size=1), min_size=1), st.sampled_from([5, 16, 1000]))
def test_partitions_on_disk_agree_with_a_list_in_memory(blocks, partition_lines):
    hashes = [value for block in blocks for value in block]
    stored = [array("Q", block).tobytes() for block in blocks]
    with (
        TemporaryDirectory() as scratch,
        patch.object(duplicates, "PARTITION_LINES", partition_lines),
    ):
        found = duplicates.first_occurrences(stored, len(hashes), Path(scratch)).tolist()
    assert found == [hashes.index(value) == line for line, value in enumerate(hashes)]
