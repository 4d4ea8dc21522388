"""fastText and spaCy, which run in an environment of their own."""

import json
import os
import subprocess

import pytest


def run(script, *arguments):
    """Run a script there, and give the JSON that it prints last."""
    if not (python := os.environ.get("MOTVEC_TEST_PEERS")):
        pytest.skip("MOTVEC_TEST_PEERS does not name a Python that has fastText and spaCy")
    command = [python, "-c", f"import json, sys\n{script}", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def fasttext_vectors(model, words):
    script = """
import fasttext
model = fasttext.load_model(sys.argv[1])
print(json.dumps([model.get_word_vector(word).tolist() for word in json.loads(sys.argv[2])]))
"""
    return run(script, model, json.dumps(words))
