"""An answer as a set of short runs, which outlast renaming, new layout and light rewording."""

import keyword
import re
from collections.abc import Sequence

LONGEST = 10_000  # characters of an answer that are compared
WORDS_IN_A_PHRASE = 3
TOKENS_IN_A_PHRASE = 7

# Formulas and quoted code are left out of prose, since right ones are alike.
NOT_PROSE = re.compile(r"\$\$.*?\$\$|\$[^$\n]*\$|`[^`\n]*`|attachment:\w+", re.DOTALL)
WORD = re.compile(r"\b[^\W\d_]{2,}\b")
TOKEN = re.compile(
    r"""(?P<remark>\#[^\n]*|"{3}.*?"{3}|'{3}.*?'{3})
    | ["'](?P<string>[^"'\n]*)["']
    | (?P<fixed>\.\w+|\d[\w.]*|\w+(?=\s*\())
    | (?P<name>\w+)
    | (?P<sign>[^\s(),;\\])""",
    re.VERBOSE | re.DOTALL,
)
KEYWORDS = frozenset(keyword.kwlist)
Phrases = frozenset[tuple[str, ...]]


def prose_phrases(text: str) -> Phrases:
    return _runs(WORD.findall(NOT_PROSE.sub(" ", text[:LONGEST]).casefold()), WORDS_IN_A_PHRASE)


def code_phrases(code: str) -> Phrases:
    """Every variable has the same name here, and comments count as prose. It need not run."""
    tokens, remarks = [], []
    for remark, string, fixed, name, sign in TOKEN.findall(code[:LONGEST]):
        if remark:
            remarks.append(prose_phrases(remark))
        else:
            tokens.append("_" if name and name not in KEYWORDS else string + fixed + name + sign)
    return _runs(tokens, TOKENS_IN_A_PHRASE).union(*remarks)


def _runs(items: Sequence[str], length: int) -> Phrases:
    return frozenset(zip(*(items[start:] for start in range(length)), strict=False))
