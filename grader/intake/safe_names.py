"""Ids, names and file names that came from outside, made fit for paths, URLs and formgrader."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.hashes import hash_values
from grader.intake.folder import is_clutter

MAX_FOLDERS = 8  # one inside another
MAX_NAME_BYTES = 100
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


def safe_paths(paths: Iterable[str]) -> list[str]:
    """A different visible, relative path for each, as near to the given one as is safe."""
    cleaned = [
        PurePosixPath(*map(_file_name, path.split("/")[-MAX_FOLDERS - 1 :])) for path in paths
    ]
    taken = {str(folder).casefold() for path in cleaned for folder in path.parents}
    copies: Counter[str] = Counter()  # so that many like names do not each count up from 2
    found = []
    for path in cleaned:
        key, name = str(path).casefold(), str(path)
        while name.casefold() in taken:
            copies[key] += 1
            name = str(path.with_stem(f"{path.stem}_{copies[key] + 1}"))
        taken.add(name.casefold())
        found.append(name)
    return found


def _file_name(text: str) -> str:
    name = re.sub(r"[^\w .()+,=@\[\]-]", "_", unicodedata.normalize("NFC", text)).strip(". ")
    name = name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").lstrip(". ") or "file"
    return f"_{name}" if DEVICE.match(name) or is_clutter(name) else name


def _clean(text: str) -> str:
    if SAFE_ID.fullmatch(text) and not DEVICE.match(text):
        return text
    folded = unicodedata.normalize("NFKD", text.casefold())
    words = re.findall(r"[a-z0-9]+", folded.encode("ascii", "ignore").decode())
    return _tagged("-".join(words) or "student", folded)


def _tagged(stem: str, original: str) -> str:
    return f"{stem[:50]}-{hash_values(original)[:8]}"
