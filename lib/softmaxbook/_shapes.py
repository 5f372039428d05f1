"""A decorator that checks array shapes, so that the function under it can be a bare formula."""

import functools
import inspect
from collections.abc import Callable
from typing import TypeVar

from numpy.typing import ArrayLike

from softmaxbook.special._inputs import as_floats

Result = TypeVar("Result")
Shape = tuple[int, ...]


def shapes(**patterns: str) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Turn each argument into a float array, and require the shape that its pattern gives.

    A pattern names the axes, as in ``"m n"``, and a leading ``...`` stands for any number of them.
    Axes that share a name must have the same length.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        signature = inspect.signature(function)

        @functools.lru_cache
        def check(names: tuple[str, ...], found: tuple[Shape, ...]) -> None:
            _check(dict(zip(names, found, strict=True)), patterns)

        @functools.wraps(function)
        def checked(*args: ArrayLike, **kwargs: ArrayLike) -> Result:
            if kwargs or len(args) != len(signature.parameters):
                given = signature.bind(*args, **kwargs).arguments
            else:
                given = dict(zip(signature.parameters, args, strict=True))
            arrays = {name: as_floats(value, name) for name, value in given.items()}
            check(tuple(arrays), tuple(array.shape for array in arrays.values()))
            return function(**arrays)

        return checked

    return decorate


def _check(found: dict[str, Shape], patterns: dict[str, str]) -> None:
    first_seen: dict[str, tuple[str, int | Shape]] = {}
    for name, shape in found.items():
        axes = patterns[name].split()
        lengths: tuple[int | Shape, ...] = shape
        if axes[0] == "...":
            leading = max(len(shape) - len(axes) + 1, 0)
            lengths = (shape[:leading], *shape[leading:])
        problem = f"{name} must have shape ({', '.join(axes)}), but has shape {shape}"
        if len(lengths) != len(axes):
            raise ValueError(f"{problem}.")
        for axis, length in zip(axes, lengths, strict=True):
            source, expected = first_seen.setdefault(axis, (name, length))
            if length != expected:
                raise ValueError(
                    f"{problem}; {source} has shape {found[source]}, so {axis} = {expected}."
                )
