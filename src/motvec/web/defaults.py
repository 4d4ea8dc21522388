"""The explorer's default address and its limits."""

HOST = "127.0.0.1"
PORT = 8000

MAX_TOP = 1000
MAX_LETTERS = 200  # of a word in a query
MAX_INPUTS = 2048  # texts in a request for embeddings, as at OpenAI
MAX_BODY_BYTES = 8 << 20

COMPLETIONS = 8
MAX_COMPLETIONS = 50
EXAMPLES = 6
MAX_EXAMPLES = 50

SEARCH_SECONDS = 3.0  # timeout of a search for example sentences
MAX_WAITING = 32  # jobs in each queue
