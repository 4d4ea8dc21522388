import gzip
import zlib

import brotli
import pytest

from archives_made import HTML, SENTENCES, page, response
from motvec.files.http_bodies import decompress
from motvec.files.zstandard import zstd

PAGE = page(*SENTENCES)
PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("zstd", zstd.compress),
]


def in_chunks(body):
    chunks = [body[start : start + 50] for start in range(0, len(body), 50)]
    return b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])


@pytest.mark.parametrize("transfer", ["none", "chunked", "said to be chunked"])
@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        *PACKERS,
        *((encoding, bytes) for encoding in ("identity", "gzip", "deflate", "br", "zstd")),
        ("identity", gzip.compress),
        ("X-GZIP", gzip.compress),
    ],
)
@pytest.mark.slow
def test_every_way_to_store_a_body_gives_the_same_text(corpus_of, encoding, pack, transfer):
    body = in_chunks(pack(PAGE)) if transfer == "chunked" else pack(PAGE)
    headers = [HTML, f"Content-Encoding: {encoding}"]
    if transfer != "none":
        headers.append("Transfer-Encoding: chunked")
    [document] = corpus_of(response(body, *headers))
    assert document.text.split("\n") == SENTENCES


@pytest.mark.parametrize("encoding", ["deflate", "br"])
def test_plain_text_is_never_decoded_into_noise(encoding):
    for first in b"\n\r\t <ABCDEFGHIJKLMNOPQRSTUVWXYZ":
        for sentence in ["Bonjour", *SENTENCES]:
            body = bytes([first]) + sentence.encode()
            assert decompress(body, encoding, 1000) == body


@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
@pytest.mark.slow
def test_the_size_limit_holds_after_decompression(encoding, pack):
    assert 1000 < len(decompress(pack(b" " * (20 << 20)), encoding, 1000)) < 1 << 20
