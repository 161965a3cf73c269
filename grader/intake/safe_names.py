"""Ids, names and file names that came from outside, made fit for paths, URLs and formgrader."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from grader.hashes import hash_values

SAFE_ID = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._@-]{0,78}[A-Za-z0-9_])?")
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


def student_ids(given: Iterable[str], known: Iterable[str] = ()) -> dict[str, str]:
    """A different folder name for each id, even where the file system ignores case.

    An id that is known in another letter case keeps that spelling.
    """
    ids = {text: _clean(text) for text in given}
    uses = Counter(one.lower() for one in ids.values())
    spelling = {one.lower(): one for one in known}
    for text, one in ids.items():
        one = one if uses[one.lower()] == 1 else _tagged(one, text)
        ids[text] = spelling.get(one.lower(), one)
    return ids


def person_name(text: str) -> str:
    """Formgrader puts names into its pages unescaped."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in text if c.isprintable() and c not in '<>"')[:100].strip()


def file_name(path: str, taken: Container[str]) -> str:
    """One visible file name, whose case-folded form is not among those taken."""
    flat = re.sub(r"[^\w .()-]", "_", unicodedata.normalize("NFC", path)).strip(". ") or "file"
    stem, suffix = PurePosixPath(flat).stem[-50:].lstrip(". "), PurePosixPath(flat).suffix[:10]
    stem = f"_{stem}" if DEVICE.match(stem) or not stem else stem
    name, copy = stem + suffix, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}_{copy}{suffix}"
    return name


def _clean(text: str) -> str:
    if SAFE_ID.fullmatch(text) and not DEVICE.match(text):
        return text
    folded = unicodedata.normalize("NFKD", text.casefold())
    words = re.findall(r"[a-z0-9]+", folded.encode("ascii", "ignore").decode())
    return _tagged("-".join(words) or "student", folded)


def _tagged(stem: str, original: str) -> str:
    return f"{stem[:50]}-{hash_values(original)[:8]}"
