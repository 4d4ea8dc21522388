"""Skip-gram: predict each word of the context from the word in its middle."""

from motvec.training.jit.compiling import compiled
from motvec.training.word2vec.examples import context_of
from motvec.training.word2vec.negative_sampling import Hidden, Lesson, begin, predict


@compiled
def train_skipgram(lesson: Lesson) -> float:
    """Give the summed loss."""
    draw, loss = 0, 0.0
    for block in lesson.examples.blocks:
        rate = begin(lesson, block)
        for place in range(block.start, block.stop):
            first, stop = context_of(block, place)
            hidden = Hidden(lesson.inputs.matrix, lesson.input_rows[place], 1.0, 1.0)
            for other in range(first, stop - 1):
                target = other + (other >= place)
                loss += predict(lesson, hidden, target, draw, rate, (place + 1, target + 2))
                draw += 1
    return loss
