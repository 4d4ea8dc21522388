import random

from archives_made import ENGLISH, SENTENCES, page, response
from motvec.corpus.drop_log import SAMPLE_CHARACTERS, SAMPLES, DropLog
from motvec.corpus.records import Drop


def test_the_samples_show_each_reason_masked_and_harmless(corpus_of):
    foreign = f"{ENGLISH} Write to jane@example.org or call 06 39 98 12 34.\x9b[2J"
    corpus = corpus_of(
        response(page(*SENTENCES[:2]))
        + response(b"", status="404 Not Found", url="https://exemple.fr/?de=a@exemple.fr")
        + response(foreign.encode(), "Content-Type: text/plain", url="https://exemple.fr/en")
        + response(page(*SENTENCES[1:3]), url="https://exemple.fr/suite")
    )
    assert corpus.samples.read_text("utf-8").split("\n\n") == [
        "== HTTP error: 1 record ==",
        "https://exemple.fr/?de=<email>\n    404 Not Found",
        "== not French: 1 record ==",
        f"https://exemple.fr/en\n    {ENGLISH} Write to <email> or call <phone>. [2J",
        "== repeated: 1 line ==",
        f"https://exemple.fr/suite\n    {SENTENCES[1]}",
        "",
    ]


def test_a_sample_is_bounded_and_the_same_however_the_work_was_shared():
    texts = [f"Texte numéro {number}. " * 50 for number in range(200)]
    whole, merged = DropLog(), DropLog()
    for text in texts:
        whole.add(Drop.REPETITIVE, "a.txt", text)
    random.Random(0).shuffle(texts)
    for start in range(0, 200, 40):
        share = DropLog()
        for text in texts[start : start + 40]:
            share.add(Drop.REPETITIVE, "a.txt", text)
        merged.update(DropLog.from_json(share.to_json()))
    assert merged.to_json() == whole.to_json()
    count, samples = whole.to_json()["repetitive"]
    assert (count, [len(text) for *_, text in samples]) == (200, [SAMPLE_CHARACTERS] * SAMPLES)
