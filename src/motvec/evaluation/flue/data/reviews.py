"""CLS: reviews of books, DVDs and music, positive or negative."""

from collections import Counter
from pathlib import Path

from motvec.evaluation.flue.data.examples import (
    Dataset,
    Example,
    hold_out,
    joined,
    labelled,
    unlike_official,
)
from motvec.evaluation.flue.data.files import Place
from motvec.files.paths import as_text
from motvec.tasks.classify.labelled import read_reviews

DOMAINS = ("books", "dvd", "music")

_ROOT = "cls-acl10-unprocessed/fr"
_REVIEWS = 2000  # in each official file
_DEV_SHARE = 0.2


def read_cls(place: Place) -> list[Dataset]:
    """The three domains, or the one whose folder is given."""
    is_domain = (place.folder / "train.review").is_file()
    domains = [place.folder.resolve().name] if is_domain else DOMAINS
    files = {
        domain: [place.need("cls", f"{_ROOT}/{domain}/{part}.review") for part in ("train", "test")]
        for domain in domains
    }
    return [_domain(domain, *paths) for domain, paths in files.items()]


def _domain(name: str, train_file: Path, test_file: Path) -> Dataset:
    dropped: Counter[str] = Counter()
    taught, test = _examples(train_file, dropped), _examples(test_file, dropped)
    train, dev = [], []
    for targets in sorted({example.targets for example in taught}):
        alike = [example for example in taught if example.targets == targets]
        kept, held = hold_out(alike, round(_DEV_SHARE * len(alike)))
        train += kept
        dev += held
    known = {example.group for example in taught}
    name = as_text(name)
    notes = [
        None if name in DOMAINS else f"{name} is not one of CLS's domains.",
        unlike_official(f"{name}/{train_file.name}", len(taught), _REVIEWS, "reviews"),
        unlike_official(f"{name}/{test_file.name}", len(test), _REVIEWS, "reviews"),
    ]
    return Dataset(
        subset=name,
        train=train,
        dev=dev,
        test=test,
        dropped=dict(dropped),
        stand_in=joined(notes),
        repeated=[example.group in known for example in test],
    )


def _examples(path: Path, dropped: Counter[str]) -> list[Example]:
    examples = []
    for review in read_reviews(path):
        if isinstance(review, str):
            dropped[review] += 1
        else:
            examples.append(labelled(review[1], review[0]))
    return examples
