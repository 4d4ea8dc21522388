"""Small web archives, written byte by byte so that tests know where each record ends."""

import random

SENTENCES = [
    "Le cœur du village bat près de l’église, où les enfants jouent pendant tout l’été.",
    "À Noël, la boulangère prépare des bûches pour toutes les familles de la vallée.",
    "Les pêcheurs rentrent au port avant la nuit, quand le vent se lève sur la baie.",
    "Notre bibliothèque prête des romans, des disques et des jeux à tous les habitants.",
]
ENGLISH = "The fishermen come back to the harbour before nightfall, when the wind starts to blow."
_WHOSE = ["notre", "votre", "leur", "chaque", "mon", "son"]
_THINGS = """
    voisin facteur cheval médecin bateau camion jardinier élève professeur cousin marchand berger
    pêcheur maçon boulanger renard château moulin musicien peintre soldat voyageur écrivain gardien
""".split()  # noqa: SIM905
_QUALITIES = """
    fatigué joyeux étrange paisible fidèle célèbre inquiet malade sévère curieux timide bavard
    prudent rusé aimable élégant distrait généreux maladroit patient
""".split()  # noqa: SIM905
_DEEDS = ["regarde", "attend", "cherche", "salue", "dessine", "rejoint", "écoute", "évite", "suit"]
HTML = "Content-Type: text/html; charset=utf-8"


def prose(seed, sentences=12):
    """Lines of French that no other seed gives, and that resemble no other seed's."""
    draw = random.Random(seed)

    def thing():
        return f"{draw.choice(_WHOSE)} {draw.choice(_THINGS)} {draw.choice(_QUALITIES)}"

    return [
        f"Ce matin, {thing()} {draw.choice(_DEEDS)} {thing()} près de {thing()} ({seed}, {n})."
        for n in range(sentences)
    ]


def page(*paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<!DOCTYPE html><html><body>{body}</body></html>".encode()


def http(body, *headers, status="200 OK"):
    return "\r\n".join([f"HTTP/1.1 {status}", *(headers or [HTML]), "", ""]).encode() + body


def record(block, kind="response", url="https://exemple.fr/", media="application/http"):
    header = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Date: 2024-03-12T08:00:00Z\r\nContent-Type: {media}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def response(body, *headers, status="200 OK", url="https://exemple.fr/"):
    return record(http(body, *headers, status=status), url=url)


def arc_records(*bodies):
    """The header of an ARC file, then a record for each body."""
    fields = b"1 0 Exemple\nURL IP-address Archive-date Content-type Archive-length\n"
    blocks = [("filedesc://essai.arc", fields)]
    blocks += [("http://exemple.fr/", http(body)) for body in bodies]
    return [
        f"{url} 0.0.0.0 20240312080000 text/html {len(block)}\n".encode() + block + b"\n"
        for url, block in blocks
    ]
