"""Marks a function as part of the kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])


def rule(function: _Function) -> _Function:
    """It stays a plain Python function, and is compiled into any compiled function that calls it."""
    register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function)
    return function
