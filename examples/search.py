"""Search a folder's text files by meaning: python examples/search.py MODEL FOLDER QUERY"""

import sys
from pathlib import Path

import motvec

model, folder, query = sys.argv[1:]
vectors = motvec.load(model)

# A vector for each paragraph: that of a long document would blur its subjects.
passages = [
    (path, " ".join(paragraph.split()))
    for path in sorted(Path(folder).rglob("*.txt"))
    for paragraph in path.read_text("utf-8", errors="replace").split("\n\n")
    if paragraph.strip()
]
index = vectors.embed(text for _, text in passages)

wanted = vectors.embed(query)
if not wanted.any():
    sys.exit("The query has no word that the model can use.")
scores = index @ wanted  # cosines, as every vector has length 1
for row in (-scores).argsort()[:5]:
    path, text = passages[row]
    print(f"{scores[row]:.3f}  {path.relative_to(folder)}  {text[:80]}")
