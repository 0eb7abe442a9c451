"""A cached property for objects that threads work on side by side, one thread to each."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class own_property(Generic[Value]):  # noqa: N801
    """Before Python 3.12, `cached_property` holds one lock for all the objects of a class."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work = work

    def __get__(self, owner: Any, _: type | None = None) -> Value:
        value = vars(owner)[self._work.__name__] = self._work(owner)
        return value
