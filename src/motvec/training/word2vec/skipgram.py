"""Skip-gram: predict each word of the context from the centre word."""

from motvec.training.jit.compiling import compiled
from motvec.training.word2vec.examples import context_of
from motvec.training.word2vec.negative_sampling import Hidden, KernelArgs, begin_block, predict


@compiled
def train_skipgram(args: KernelArgs) -> float:
    """Returns the summed loss."""
    draw, loss = 0, 0.0
    for block in args.examples.blocks:
        rate = begin_block(args, block)
        for pos in range(block.start, block.stop):
            first, stop = context_of(block, pos)
            hidden = Hidden(args.inputs.matrix, args.input_rows[pos], 1.0, 1.0)
            for other in range(first, stop - 1):
                target = other + (other >= pos)
                loss += predict(args, hidden, target, draw, rate, (pos + 1, target + 2))
                draw += 1
    return loss
