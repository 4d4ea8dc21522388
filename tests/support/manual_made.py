"""The files that the manual's examples name, all small."""

import gzip

import motvec
import topics
from archives_made import page, prose, response
from flue_made import reviews, write, write_cls
from models_made import with_ngrams

# The words that examples ask about.
ASKED = [
    "À Paris, le roi monte sur le trône, et la reine salue un homme et une femme",
    "Le père et la mère vont chez mon oncle en voiture, sans tristesse, avec les chats",
    "La carte grise et le bail commercial sont rendus avec le dépôt de garantie et la caution",
]
CLAUSE = (
    "Le locataire signe un bail commercial chez le {} et verse un dépôt de garantie de {} euros."
)


def french(seed):
    """Distinct lines, in which every word of `ASKED` stands often enough to get a vector."""
    asked = [f"{line} ({seed}, {number})." for number in range(6) for line in ASKED]
    return [*topics.sentences(150, seed), *asked]


def home_page():
    return page(*french(1))


def write_all(folder, site):
    """`site` is the address at which `home_page` is served."""
    _write_texts(folder)
    _write_tables(folder)
    write(folder / "sites.txt", f"{site}/actualites\n")
    write(folder / "termes.txt", "bail commercial\ndépôt de garantie\n")
    (folder / "archives").mkdir()
    (folder / "archives" / "presse.warc").write_bytes(response(page(*prose(1))))
    motvec.crawl(site, folder / "crawl")
    _write_models(folder)
    _write_downloads(folder / "cache" / "data")
    return folder


def _write_texts(folder):
    clauses = [CLAUSE.format(trade, n) for n, trade in enumerate(topics.TOPICS["trades"] * 4, 2)]
    texts = {
        "my-texts/notes.txt": french(0),
        "contrats/baux.txt": clauses + prose(2),
        "romans/roman.txt": french(2),
        "presse/journal.txt": french(3),
    }
    for name, lines in texts.items():
        write(folder / name, "\n".join(lines))


def _write_tables(folder):
    rows = (f"{text};{stars};{prose(n, 1)[0]}\n" for n, (text, stars) in enumerate(reviews(20, 1)))
    table = "avis;sentiment;Réponse\n" + "".join(rows)
    for name in ("avis.csv", "my-task.csv"):
        write(folder / name, table)
    write(
        folder / "phrases.csv", "phrase1;phrase2;score\nUn chat.;Le chien.;4\nUn chat.;Du pain.;1\n"
    )
    topics.write_retrieval_set(folder / "faq")
    write(folder / "paires.csv", "mot1;mot2;score\nchat;chien;7,5\nchat;pain;1\nroi;reine;8\n")


def _write_downloads(data):
    """As after `motvec download analogies cls`."""
    write_cls(data, ["books"])
    write(
        data / "questions-words-fr.txt", ": famille\nhomme femme roi reine\npère mère roi reine\n"
    )


def _write_models(folder):
    own = motvec.build(folder / "my-texts", folder / "out").vectors
    own.save(folder / "general")
    own.save(folder / "my-teacher", format="model2vec")
    motvec.shrink(own, folder / "small", dtype="int8")
    motvec.pack(folder / "small", folder / "droit.motvec")
    public = with_ngrams(words=list(own.words))
    public.save(folder / "cache" / "models" / "cc.fr.300")
    public.save(binary := folder / "cc.fr.300.bin", format="fasttext-bin")
    (folder / "cc.fr.300.bin.gz").write_bytes(gzip.compress(binary.read_bytes()))
    public.save(folder / "cc.fr.300.vec", format="word2vec-text")
