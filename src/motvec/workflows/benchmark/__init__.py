"""Any models on the paper's tasks, and the paper's tables for them.

`pipeline` scores the models, `results` compares them, and `writers` renders the reports.
"""
