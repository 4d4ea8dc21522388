"""The choice of GPU or CPU, and PyTorch's global settings while a network is trained."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from motvec.errors import MotvecError

log = logging.getLogger(__name__)


def choose_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    if torch.cuda.device_count():  # this asks the driver, and works where CUDA cannot start
        log.warning(
            "Training on the CPU: PyTorch cannot use the GPU, "
            "most often because the NVIDIA driver is too old for it."
        )
    return "cpu"


@contextmanager
def torch_settings(device: str, threads: int) -> Iterator[None]:
    """The caller's own settings and random state are restored afterwards."""
    before = torch.get_num_threads()
    gpus = range(torch.cuda.device_count() if device == "cuda" else 0)
    # Gradients fade along a text into denormal numbers, on which a CPU is many times slower.
    torch.set_flush_denormal(True)
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(gpus), torch.enable_grad():
            yield
    except RuntimeError as error:  # such as out of memory, or a card that PyTorch does not support
        if device != "cuda":
            raise
        cause = str(error).partition("\n")[0].rstrip(". ")
        raise MotvecError(
            f"The GPU failed: {cause}.\nTo use the CPU, hide the GPU with CUDA_VISIBLE_DEVICES=. "
            "The same command goes on from where this one stopped."
        ) from error
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)
