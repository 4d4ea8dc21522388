"""L-BFGS for a smooth convex function (Nocedal and Wright, 2006, algorithms 7.4 and 7.5)."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from motvec.vectors.arrays import Floats

_TOLERANCE = 1e-4  # on the gradient's largest component, as in scikit-learn
_MAX_ITERATIONS = 1000
_HISTORY = 10  # updates that approximate the Hessian; each holds two copies of the parameters
_STEP_SIZES = [0.5**halvings for halvings in range(20)]
_SUFFICIENT_DECREASE = 1e-4  # Armijo's constant

Update = tuple[Floats, Floats, float]  # a step, the gradient's change, and their dot product


def minimize(objective: Callable[[Floats], tuple[float, Floats]], point: Floats) -> Floats:
    """Descend from `point`. `objective` gives the value and the gradient."""
    value, gradient = objective(point)
    history: deque[Update] = deque(maxlen=_HISTORY)
    for _ in range(_MAX_ITERATIONS):
        if np.abs(gradient).max() <= _TOLERANCE:
            break
        direction = _direction(gradient, history)
        slope = _dot(gradient, direction)
        for size in _STEP_SIZES:
            step = size * direction
            new_value, new_gradient = objective(point + step)
            if new_value < value + _SUFFICIENT_DECREASE * size * slope:
                break
        else:  # float32 can get no closer
            break
        change = new_gradient - gradient
        if (curvature := _dot(step, change)) > 0:
            history.append((step, change, curvature))
        point, value, gradient = point + step, new_value, new_gradient
    return point


def _direction(gradient: Floats, history: Sequence[Update]) -> Floats:
    """The two-loop recursion: minus the gradient, times the approximate inverse Hessian."""
    direction, alphas = -gradient, []
    for step, change, curvature in reversed(history):
        alphas.append(_dot(step, direction) / curvature)
        direction -= alphas[-1] * change
    if history:
        _, change, curvature = history[-1]
        direction *= curvature / _dot(change, change)
    for step, change, curvature in history:
        direction += (alphas.pop() - _dot(change, direction) / curvature) * step
    return direction


def _dot(a: Floats, b: Floats) -> float:
    return float(np.vdot(a, b))
