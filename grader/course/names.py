"""Which global names a cell binds and uses, found without running it."""

import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

MAGIC = re.compile(r"^([ \t]*(?:\w+[ \t]*=[ \t]*)?)[%!].*", re.MULTILINE)
IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w., *]*)", re.MULTILINE)
WORD = re.compile(r"\b[^\W\d]\w*")
BINDING = re.compile(r"\b(?:def|class|import|as) +(\w+)|\b(\w+) *=(?!=)")


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


@lru_cache(maxsize=2048)
def names_in(source: str) -> Names:
    """Exact for Python. For magics and for what does not parse, it errs towards too many."""
    if names := _of_python(source):
        return names
    if not source.lstrip().startswith("%%") and (names := _of_python(MAGIC.sub(r"\g<1>0", source))):
        magics = _guessed("\n".join(line[0] for line in MAGIC.finditer(source)))
        return Names(names.binds | magics.binds, names.uses | magics.uses)
    return _guessed(source)


def is_python(source: str) -> bool:
    """Magics and shell commands count."""
    return bool(_of_python(source) or _of_python(MAGIC.sub(r"\g<1>0", source)))


def _guessed(text: str) -> Names:
    binds = frozenset(first or second for first, second in BINDING.findall(text))
    return Names(binds, frozenset(WORD.findall(text)))


def _of_python(source: str) -> Names | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(source, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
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


def modules_in(source: str) -> list[str]:
    """What a cell imports. `from a import b` gives "a" and "a.b", which may be no module."""
    modules: list[str] = []
    for package, names in IMPORT.findall(source):
        imported = [name.split()[0] for name in names.split(",") if name.strip()]
        modules += [package, *(f"{package}.{name}" for name in imported)] if package else imported
    return modules
