"""`train`: from text to a vocabulary, through the epochs of a method, to a model."""

import logging
from functools import partial
from typing import Unpack

from threadpoolctl import threadpool_limits

from motvec.files.paths import AnyPath
from motvec.training import refining
from motvec.training.epochs import run_epochs
from motvec.training.glove.model import Glove
from motvec.training.ids.encoding import Encoded
from motvec.training.memory import counting_bytes, require_room
from motvec.training.presets import Overrides, parse_options, settings_for
from motvec.training.runs import Recipe, Resources, Run, make_model
from motvec.training.settings import TrainingOptions
from motvec.training.sources import TextSources, open_training_text
from motvec.training.vocabulary import Vocabulary, choose_vocabulary
from motvec.training.word2vec.model import Network
from motvec.vectors.contents import Contents, row_norms
from motvec.vectors.queries import Vectors

FEW_WORDS = 500_000
_UNTAUGHT = 0.9  # of the loss of untrained vectors

log = logging.getLogger(__name__)


def train(
    sources: TextSources,
    output: AnyPath | None = None,
    *,
    threads: int | None = None,
    memory: float | None = None,
    checkpoint_every: float | None = None,
    overwrite: bool = False,
    **options: Unpack[TrainingOptions],
) -> Vectors:
    """Train on text files, folders of them, a corpus, sentences or lists of words.

    With `output` the model is saved there, unless the same one is there already, and a run that
    was stopped goes on from its last checkpoint. `memory` is in gigabytes.
    """
    given, resources = parse_options(options), Resources.of(threads, memory, checkpoint_every)
    text = open_training_text(sources)
    if text.is_tokenized:
        given["tokenized"] = True
    return make_model(training_recipe(given), text, output, resources, overwrite)


def training_recipe(given: Overrides) -> Recipe:
    return Recipe(partial(settings_for, given), _make)


def _make(run: Run) -> Contents:
    settings = run.settings
    with run.with_phrases() as (encoded, terms):
        vocabulary = choose_vocabulary(encoded, settings, terms)
        learner = _learner(run, encoded, vocabulary)
        learner.randomise()
        epochs = run_epochs(learner, settings, run.checkpoints)
    if epochs[-1].mean_loss > _UNTAUGHT * learner.untrained_loss:
        log.warning(
            "The vectors have learnt next to nothing. They need more text, "
            "or a higher --epochs, --learning-rate or --sample."
        )
    elif encoded.text_words < FEW_WORDS:
        log.warning("This is little text: vectors become useful from about a million words.")

    ngrams = learner.ngrams() if isinstance(learner, Network) else None
    matrix, outputs = learner.compose(), learner.weights.get("outputs")
    del learner
    if settings.refine and outputs is not None:  # GloVe has added its two layers already
        with threadpool_limits(run.resources.threads):
            refining.blend_layers(matrix, outputs, vocabulary.counts)
    if settings.refine or settings.positions:  # the outputs do not answer to the plain vectors
        outputs = None
    if settings.refine and settings.ngrams:
        ngrams = refining.fit_ngrams(matrix, vocabulary.words, settings.ngrams, encoded.text_words)
    return Contents(
        words=vocabulary.words,
        matrix=matrix,
        norms=row_norms(matrix),
        counts=vocabulary.counts,
        tokenizer=settings.tokenizer,
        training=run.record(encoded, vocabulary, epochs),
        ngrams=ngrams,
        outputs=outputs,
    )


def _learner(run: Run, encoded: Encoded, vocabulary: Vocabulary) -> Network | Glove:
    settings, resources = run.settings, run.resources
    require_room(vocabulary, settings, resources.threads, resources.memory)
    if settings.algorithm == "glove":
        memory = counting_bytes(resources.memory)
        return Glove(encoded, vocabulary, settings, resources.threads, run.scratch, memory)
    return Network(encoded, vocabulary, settings, resources.threads)
