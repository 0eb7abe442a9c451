"""Machine code for the loops that visit every character, token or row."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Numba caches beside the source, or else in the user's cache folder.

    It notices changes to the function's own file only, so use no constants from other files.
    """
    # Inlining lets the compiler drop the reference counts of arrays that are passed on.
    options |= {"nogil": True, "forceinline": True, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # neither place is writable: compile once per process
        return njit(**options)(function)
