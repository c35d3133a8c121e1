"""How numba compiles the hot loops. They allocate nothing, and so count no references."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "fastmath": {"contract", "arcp", "nsz", "reassoc"},  # NaN and infinity keep their meaning
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Function) -> Function:
    """A function that Python calls. It releases the GIL, and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # Where no folder can be written, each run compiles it again.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def inlined(function: Function) -> Function:
    """A function that only kernels call."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))
