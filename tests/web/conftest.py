import json

import pytest

import clustered
import motvec
import topics

ROWS = [
    {
        "text": "Il pleut. Le chat dort sur le rebord de la fenêtre <b>depuis midi. Il rêve.",
        "url": "https://exemple.invalid/chat?a=1&b=<2>",
        "date": "2024-03-01T10:00:00Z",
    },
    {
        "text": "=Le chat du voisin;=1+1, dit-on, ne sort jamais de la maison quand il neige.",
        "url": "javascript:alert(1)",
    },
    {"text": "Il fait très beau. Le chat dort sur le rebord de la fenêtre <b>depuis midi !"},
]


DOCUMENTS = {
    "https://exemple.invalid/chats": "Les chats dorment <b>près du chien.",
    "javascript:<img/src=x/onerror=alert(1)>": "Du pain et du fromage.",
    "métiers.txt": "Le boulanger paie le notaire.",
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Two models, a corpus and an index. In `adapté`, a chat is a souris too, and no animal."""
    folder = tmp_path_factory.mktemp("explorer")
    clustered.vectors().save(folder / "général")
    animals, *others = clustered.GROUPS
    moved = [[*animals[:4], "souris", "clavier"], *others, animals[4:]]
    clustered.vectors(moved, seed=1).save(folder / "adapté.bin", format="word2vec-bin")
    (folder / "pages.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in ROWS))
    motvec.build_corpus(folder / "pages.jsonl", folder / "corpus", workers=1)
    motvec.build_index(folder / "général", DOCUMENTS, folder / "fiches")
    return folder


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    (folder / "questions.txt").write_text(": bêtes\nchat chien cheval lapin\n", "utf-8")
    text = topics.write(folder / "texte.txt", 600)
    settings = {"dim": 24, "sample": 0, "epochs": 3, "workers": 1, "threads": 1}
    motvec.build(text, folder / "village", analogy=folder / "questions.txt", **settings)
    return folder / "village"
