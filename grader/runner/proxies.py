"""The student's objects as a test sees them: each use is a request to the runner."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from grader.runner import wire

SPECIAL = ("__len__", "__iter__", "__next__", "__getitem__", "__contains__")
# A remote object passes `isinstance` for the classes of these packages that it descends from.
LIBRARIES = ("torch.nn.", "torch.optim.", "torch.utils.data.", "sklearn.")


class Remote:
    """A function, class or instance that stays in the runner. It equals nothing but itself."""

    _ask: Callable[..., Any]  # takes the name of a method of `Objects`, and its arguments
    _number: int
    _ancestor: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask("call", self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        # NumPy would ask for __array_interface__, and read whatever address it was given.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask("set", self, name, value)

    def __instancecheck__(self, value: Any) -> bool:
        return self._ask("is_instance", self, value) is True

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Only a module that is loaded already is looked into, and nothing of it is run."""
        module, _, name = self._ancestor.rpartition(".")
        known = module.startswith(LIBRARIES) and module in sys.modules
        found = vars(sys.modules[module]).get(name) if known else None
        return found if isinstance(found, type) and found.__module__ == module else type(self)


class _Special:
    """A remote object gets those of these methods that the real one has."""

    def __len__(self: Any) -> int:
        return min(self._ask("special", self, "__len__"), wire.MAX_ITEMS)

    def __iter__(self: Any) -> Any:
        return self._ask("iterate", self)

    def __next__(self: Any) -> Any:
        for item in self._ask("next", self):
            return item
        raise StopIteration

    def __getitem__(self: Any, key: Any) -> Any:
        return self._ask("special", self, "__getitem__", key)

    def __contains__(self: Any, item: Any) -> bool:
        return self._ask("special", self, "__contains__", item) is True


def described(thing: Any) -> list[Any]:
    """In the runner: what `remote` needs to know of an object."""
    kind = type(thing)
    ancestors = (f"{one.__module__}.{one.__name__}" for one in kind.__mro__)
    ancestor = next((one for one in ancestors if one.startswith(LIBRARIES)), "")
    return [kind.__name__, [hasattr(kind, name) for name in SPECIAL], ancestor]


def remote(ask: Callable[..., Any], number: int, name: Any, has: Any, ancestor: Any) -> Remote:
    special = tuple(one for one, flag in zip(SPECIAL, has, strict=True) if flag is True)
    made: Remote = _remote_class(safe_name(name, "object"), special)()
    vars(made).update(_ask=ask, _number=number, _ancestor=ancestor if type(ancestor) is str else "")
    return made


def safe_name(text: Any, otherwise: str) -> str:
    return text if isinstance(text, str) and len(text) < 60 and text.isidentifier() else otherwise


@lru_cache(maxsize=256)
def _remote_class(name: str, special: tuple[str, ...]) -> type:
    return type(name, (Remote,), {method: vars(_Special)[method] for method in special})
