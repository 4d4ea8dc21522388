from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from motvec.training.ids import utf8

# The bytes on each side of every bound in the standard's table of well-formed sequences.
EDGES = bytes.fromhex("7f 80 8f 90 9f a0 bf c0 c1 c2 df e0 e1 ec ed ee ef f0 f1 f3 f4 f5 ff")


def test_validity_is_pythons():
    for sequence in map(bytes, product(EDGES, EDGES, b"a\x80\xbf\xc2", b"a\x80\xbf\xc2")):
        for block in (sequence[:2], sequence[:3], sequence, b"a" * 99 + sequence + b"a" * 99):
            assert utf8.is_valid(block) == (block.decode(errors="ignore").encode() == block)


@given(st.lists(st.lists(st.sampled_from(list(EDGES + "é€a".encode())), max_size=4).map(bytes)))
def test_blocks_are_mended_as_one_text(blocks):
    mended = "".join(block.decode() for block in utf8.mended(blocks))
    assert mended == b"".join(blocks).decode(errors="replace")
