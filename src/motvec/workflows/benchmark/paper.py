"""The figures of the paper, as it prints them. motvec has measured none of these."""

CITATION = "Abdine et al., “Evaluation of Word Embeddings from Large-Scale French Web Content”"

MODELS = (  # name, words, dimensions, tool, method, corpus
    ("fr_w2v_web_w5", "0.8M", "300", "Word2Vec", "cbow", "fr_web"),
    ("fr_w2v_web_w20", "4.4M", "300", "Word2Vec", "cbow", "fr_web"),
    ("fr_w2v_fl_w5", "1M", "300", "Word2Vec", "cbow", "flaubert_corpus"),
    ("fr_w2v_fl_w20", "6M", "300", "Word2Vec", "cbow", "flaubert_corpus"),
    ("cc.fr.300", "2M", "300", "FastText", "skip-gram", "CC+wikipedia"),
    ("frWac_200_cbow", "3.6M", "200", "Word2Vec", "cbow", "frWac"),
    ("frWac_500_cbow", "1M", "500", "Word2Vec", "cbow", "frWac"),
    ("frWac_700_sg", "184K", "700", "Word2Vec", "skip-gram", "frWac"),
    ("frWiki_1000_cbow", "66K", "1000", "Word2Vec", "cbow", "wikipedia dump"),
)
MODELS_NOTE = (
    "cc.fr.300 is in fact position-weighted CBOW. "
    "frWac_700_sg is named as in the paper's other tables."
)

COLUMNS = {
    "analogy": ("Accuracy",),
    "cls": ("Books", "DVD", "Music"),  # the paper puts Music before DVD
    "pawsx": ("Accuracy",),
    "xnli": ("Accuracy",),
    "nsd": ("F1", "Deviation", "Ensemble"),
}
# In percent, for each task in the order above. w2v_0 is the random baseline.
_SCORES: dict[str, tuple[list[float], ...]] = {
    "w2v_0": ([], [67.20, 62.15, 67.20], [73.49], [61.37], [47.85, 1.17, 52.87]),
    "fr_w2v_web_w5": ([41.95], [79.38, 80.29, 79.49], [77.12], [67.71], [50.76, 1.40, 53.77]),
    "fr_w2v_web_w20": ([52.50], [81.55, 80.75, 79.75], [78.02], [68.27], [50.28, 0.92, 53.22]),
    "fr_w2v_fl_w5": ([43.02], [82.16, 79.64, 81.00], [75.20], [69.41], [50.16, 1.41, 53.36]),
    "fr_w2v_fl_w20": ([45.88], [82.38, 82.43, 82.58], [74.24], [69.57], [50.65, 1.62, 52.46]),
    "cc.fr.300": ([63.91], [75.30, 72.43, 74.35], [62.80], [64.70], [49.28, 1.50, 52.39]),
    "frWac_500_cbow": ([67.98], [81.30, 79.59, 80.80], [71.47], [63.82], []),
    "frWac_200_cbow": ([54.45], [79.65, 80.75, 75.40], [74.80], [63.74], []),
    "frWac_700_sg": ([55.52], [77.55, 78.43, 75.20], [67.39], [60.78], []),
    "frWiki_1000_cbow": ([0.87], [66.30, 60.94, 70.05], [69.76], [61.34], []),
}
NOTES = {
    "analogy": "These were probably scored among the 30,000 most frequent words, "
    "and so on other questions for each model.",
    "cls": "w2v_0's figure for Music repeats its run on Books.",
}


def scores(task: str) -> dict[str, list[float]]:
    """Of the models that the paper scored on this task."""
    index = list(COLUMNS).index(task)
    return {name: tasks[index] for name, tasks in _SCORES.items() if tasks[index]}
