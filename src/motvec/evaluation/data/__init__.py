"""Evaluation data, from users' files: questions, word pairs and labelled texts."""
