"""A task's data, read and checked before any long work."""

from motvec.errors import FileError
from motvec.evaluation.flue.data.examples import Dataset, targets_of
from motvec.evaluation.flue.data.files import Place
from motvec.evaluation.flue.data.pairs import read_pawsx, read_xnli
from motvec.evaluation.flue.data.reviews import read_cls
from motvec.evaluation.flue.data.senses import read_nsd
from motvec.evaluation.flue.settings import TITLES
from motvec.files.paths import AnyPath

_READERS = {"cls": read_cls, "pawsx": read_pawsx, "xnli": read_xnli, "nsd": read_nsd}


def read_task(task: str, data: AnyPath | None) -> list[Dataset]:
    """A data set for each domain of CLS, and one for any other task."""
    place = Place(data)
    datasets = _READERS[task](place)
    if place.file and place.file not in place.found:
        raise FileError(place.file, f"not one of {TITLES[task]}'s files. Give their folder.")
    for dataset in datasets:
        classes = {target.labels[0] for target in targets_of(dataset.train)}
        if not (dataset.dev and dataset.test and len(classes) > 1):
            raise FileError(
                place.file or place.folder,
                f"{dataset.subset} has too little to train and test on: {len(dataset.train):,} "
                f"training examples of {len(classes)} classes, {len(dataset.dev):,} for dev and "
                f"{len(dataset.test):,} for test.",
            )
    return datasets
