"""A small change to a function, with what to tell the student if it turns out to be the cure."""

import ast
import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

# How seldom the slip that an edit undoes is made. The common ones are tried first.
COMMON, OCCASIONAL, RARE, FAR_FETCHED = range(4)


@dataclass(frozen=True, eq=False)
class Edit:
    changes: dict[Any, Any]  # each node's replacement: a node, a list of statements, or code
    why: str  # it names the fault, and where it can it leaves the cure to the student
    rarity: int = COMMON
    family: object = None  # edits of one family are also tried all together
    weak: bool = False  # another number or order can get the examples right for no good reason

    @property
    def line(self) -> int:
        return int(next(iter(self.changes)).lineno)


def altered(node: Any, **fields: Any) -> Any:
    """A copy of `node` with other values in these fields."""
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def statement(code: str) -> ast.stmt:
    return ast.parse(code).body[0]


@contextmanager
def changed(changes: Mapping[Any, Any], parents: Mapping[ast.AST, Any]) -> Iterator[None]:
    """Edit the tree in place and then put it back, which is much quicker than copying it."""
    undo = []
    try:
        for old, new in changes.items():
            new = ast.parse(new, mode="eval").body if isinstance(new, str) else new
            for field, value in ast.iter_fields(parent := parents[old]):
                if value is old or (isinstance(value, list) and old in value):
                    undo.append((parent, field, value))
                    setattr(parent, field, _swapped(value, old, new))
        yield
    finally:
        for parent, field, value in reversed(undo):
            setattr(parent, field, value)


def _swapped(value: Any, old: ast.AST, new: Any) -> Any:
    if value is old:
        return new
    index = value.index(old)
    return [*value[:index], *(new if isinstance(new, list) else [new]), *value[index + 1 :]]
