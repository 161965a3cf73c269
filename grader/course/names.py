"""Which global names a cell binds and uses, found without running it."""

import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

MAGIC_LINE = re.compile(r"^([ \t]*)(?:%time[ \t]+|[%!].*)", re.MULTILINE)


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


@lru_cache(maxsize=2048)
def names_in(source: str) -> Names:
    """Nothing, if the cell is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(MAGIC_LINE.sub(r"\1pass;", source), "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    binds, uses, tables = set(), set(), [top]
    while tables:
        table = tables.pop()
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    binds.add(symbol.get_name())
                if symbol.is_referenced():
                    uses.add(symbol.get_name())
    public = {name for name in binds | uses if name.isidentifier() and not name.startswith("__")}
    return Names(frozenset(binds & public), frozenset(uses & public))
