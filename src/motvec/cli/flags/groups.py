"""Groups of flags: a command's parameter whose type is a TypedDict stands for a flag per key."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any, is_typeddict


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it. Each group receives only the flags that were given."""
    declared = signature(command)
    groups: dict[str, dict[str, Any]] = {}
    parameters = []
    for name, parameter in declared.parameters.items():
        if is_typeddict(parameter.annotation):
            groups[name] = parameter.annotation.__annotations__
            parameters += [
                Parameter(flag, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
                for flag, annotation in groups[name].items()
            ]
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @wraps(command)
    def expanded(**values: Any) -> None:
        given = {
            name: {flag: value for flag in flags if (value := values.pop(flag)) is not None}
            for name, flags in groups.items()
        }
        command(**values, **given)

    expanded.__signature__ = declared.replace(parameters=parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
