"""A linear text classifier in NumPy alone, which gives scikit-learn's results.

Start at `logistic`; `features` makes its inputs.
"""
