"""The inline functions that Numba has not yet been told of."""

from collections.abc import Callable
from typing import Any

inline_functions: list[Callable[..., Any]] = []
