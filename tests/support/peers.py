"""fastText and spaCy, which run in an environment of their own, in one process for all tests."""

import atexit
import json
import os
import subprocess
from functools import cache

import pytest

_SERVER = """
import contextlib, faulthandler, io, json, os, sys
answers = open(os.dup(1), "w")
os.dup2(2, 1)  # what a script's own commands print
for line in sys.stdin:
    script, *arguments = json.loads(line)
    sys.argv = ["-c", *arguments]
    faulthandler.dump_traceback_later(120, exit=True)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script, {"json": json, "sys": sys})
    faulthandler.cancel_dump_traceback_later()
    print(printed.getvalue().splitlines()[-1], file=answers, flush=True)
"""


@cache
def _process():
    if not (python := os.environ.get("MOTVEC_TEST_PEERS")):
        pytest.skip("MOTVEC_TEST_PEERS does not name a Python that has fastText and spaCy")
    pipe = subprocess.PIPE
    process = subprocess.Popen([python, "-c", _SERVER], stdin=pipe, stdout=pipe, text=True)
    atexit.register(process.communicate)
    return process


def run(script, *arguments):
    """Run a script there, and return the JSON that it prints last."""
    process = _process()
    print(json.dumps([script, *map(str, arguments)]), file=process.stdin, flush=True)
    if not (line := process.stdout.readline()):
        _process.cache_clear()
        pytest.fail("the peer's script failed: see the captured standard error")
    return json.loads(line)


def fasttext_vectors(model, words):
    script = """
import fasttext
model = fasttext.load_model(sys.argv[1])
print(json.dumps([model.get_word_vector(word).tolist() for word in json.loads(sys.argv[2])]))
"""
    return run(script, model, json.dumps(words))
