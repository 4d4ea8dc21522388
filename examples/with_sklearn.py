"""Classify texts with scikit-learn: python examples/with_sklearn.py MODEL FILE.csv

The file is UTF-8, with the columns `text` and `label`.
"""

import csv
import sys
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import motvec

load = cache(motvec.load)


def embed(texts, model):
    """The pipeline holds the model's path, so that cloning or saving it copies no vectors."""
    return np.hstack([load(model).embed(texts), load(model).embed(texts, whiten=False)])


model, table = sys.argv[1:]
with Path(table).open(encoding="utf-8-sig", newline="") as file:
    rows = list(csv.DictReader(file))
texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]

pipeline = make_pipeline(
    FunctionTransformer(embed, kw_args={"model": model}),
    StandardScaler(),
    LogisticRegression(C=0.1, max_iter=1000),
)
print(f"accuracy: {cross_val_score(pipeline, texts, labels).mean():.1%}")
