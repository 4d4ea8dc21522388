import gzip
import json
import lzma
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest

import motvec
from archives_made import page, prose, record, response
from motvec import progress
from motvec.corpus import pipeline
from motvec.corpus.cache import extraction, jobs
from motvec.files.folders import read_manifest
from motvec.workers.pool import Pool

DOCUMENTS = ["\n".join(prose(seed, 4)) for seed in range(60)]
RECORDS = [response(page(*text.split("\n"))) for text in DOCUMENTS]
FILES = {
    "a.warc": b"".join(RECORDS),
    "a.warc.gz": b"".join(map(gzip.compress, RECORDS)),
    "whole.warc.gz": gzip.compress(b"".join(RECORDS)),
    "a.txt.xz": lzma.compress("\n\n".join(DOCUMENTS).encode()),
    "a.jsonl": "\n".join(json.dumps({"text": text}) for text in DOCUMENTS).encode(),
}


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(extraction, "PART_BYTES", 2000)


def texts(corpus):
    return [document.text for document in corpus]


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("name", FILES)
@pytest.mark.slow
def test_one_file_is_shared_among_the_workers(tmp_path, monkeypatch, name):
    sent = []

    class Spy(ThreadPoolExecutor):
        def submit(self, function, item):
            sent.extend(item if isinstance(item, list) else [])
            return super().submit(function, item)

    (tmp_path / name).write_bytes(FILES[name])
    with Spy(1) as executor:
        monkeypatch.setattr(pipeline, "process_pool", lambda _: nullcontext(Pool(executor, 3)))
        corpus = motvec.build_corpus(tmp_path / name, tmp_path / "corpus")
    assert (texts(corpus), corpus.summary["records"]) == (DOCUMENTS, 60)
    assert len(sent) >= 3
    assert {type(job) for job in sent} == {jobs.Span if "a.warc" in name else jobs.Stream}


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("name", FILES)
@pytest.mark.slow
def test_a_file_resumes_from_the_part_that_was_interrupted(tmp_path, monkeypatch, name):
    added, add = [], jobs.PartWriter.add

    def add_until_interrupted(writer, item):
        added.append(item)
        if len(added) == 50:
            raise KeyboardInterrupt
        add(writer, item)

    monkeypatch.setattr(jobs.PartWriter, "add", add_until_interrupted)
    (tmp_path / name).write_bytes(FILES[name])
    with pytest.raises(KeyboardInterrupt):
        motvec.build_corpus(tmp_path / name, tmp_path / "corpus")
    assert texts(motvec.build_corpus(tmp_path / name, tmp_path / "corpus")) == DOCUMENTS
    assert 60 < len(added) <= 66


@pytest.mark.parametrize("store", [bytes, lambda data: gzip.compress(data, 0)], ids=["plain", "gz"])
@pytest.mark.parametrize("part_bytes", [300, 1111, 5000])
@pytest.mark.slow
def test_spans_give_what_one_reading_gives(corpus_of, monkeypatch, store, part_bytes):
    """Even where they begin within damage, or within an archive that a record holds."""
    stored = list(map(store, RECORDS[:12]))
    nested = store(record(b"".join(stored[6:]), "resource", media="application/warc"))
    content = b"".join(
        [*stored[:2], nested, stored[2], b"\0" * 3000, stored[3][:500], *stored[4:6]]
    )
    whole = corpus_of(content)
    monkeypatch.setattr(extraction, "PART_BYTES", part_bytes)
    in_spans = corpus_of(content)
    assert texts(in_spans) == texts(whole) == DOCUMENTS[:3] + DOCUMENTS[4:6]
    assert in_spans.summary["dropped"] == whole.summary["dropped"]
    assert set(whole.summary["dropped"]) == {"not text", "damaged"}


@pytest.mark.usefixtures("small_parts")
@pytest.mark.slow
def test_progress_is_told_while_one_long_job_runs(tmp_path, monkeypatch):
    amounts, told_early, save = [], [], jobs.Cache.save

    @contextmanager
    def display(title, total, unit):
        yield amounts.append if unit == "B" else lambda _: None

    def save_then_wait(cache, writer, key, number, kind):
        save(cache, writer, key, number, kind)
        deadline = time.monotonic() + 30
        while number < 2 and len(amounts) <= number and time.monotonic() < deadline:
            time.sleep(0.001)
        told_early.append(len(amounts))

    monkeypatch.setattr(jobs.Cache, "save", save_then_wait)
    (tmp_path / "a.jsonl").write_bytes(FILES["a.jsonl"])
    with progress.shown_by(display):
        motvec.build_corpus(tmp_path / "a.jsonl", tmp_path / "corpus")
    assert told_early[:2] == [1, 2]
    assert sum(amounts) == len(FILES["a.jsonl"])


@pytest.mark.slow
def test_a_run_killed_outright_resumes(tmp_path):
    source, extracts = tmp_path / "a.txt", tmp_path / "corpus/cache/extracts"
    source.write_text("\n\n".join("\n".join(prose(seed, 40)) for seed in range(900)), "utf-8")
    command = [sys.executable, "-m", "motvec", "corpus", source, "-o", tmp_path / "corpus"]
    with subprocess.Popen([*command, "--workers", "1", "--assume-french"]) as process:
        for _ in range(30_000):
            if process.poll() is not None or list(extracts.glob("*.0")):
                break
            time.sleep(0.002)
        os.kill(process.pid, signal.SIGKILL)
    [first] = extracts.glob("*.0")
    before = first.stat()
    resumed, unbroken = (
        motvec.build_corpus(source, tmp_path / name, workers=1, assume_french=True)
        for name in ("corpus", "unbroken")
    )
    assert process.returncode == -signal.SIGKILL
    assert (first.stat().st_ino, first.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert read_manifest(resumed.path, "corpus") == read_manifest(unbroken.path, "corpus")
    assert resumed.shards[0].read_bytes() == unbroken.shards[0].read_bytes()
