"""Each marker's personal link. It stays the same when the server is started again."""

import hmac
import os
import secrets
from collections.abc import Iterable

from grader.course.settings import Course

KEY = ".course-links"


def link_secrets(
    course: Course, assignment: str, markers: Iterable[str], renew: bool = False
) -> dict[str, str]:
    """Each marker's secret, by name. `renew` makes every earlier link useless."""
    path = course.root / KEY
    if renew or not path.exists() or not path.read_bytes():
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_bytes(32))
    key = path.read_bytes()
    return {
        name: hmac.new(key, ascii((assignment, name)).encode(), "sha256").hexdigest()[:32]
        for name in markers
    }


def marker_with(secret: str, known: dict[str, str]) -> str | None:
    given = secret.encode("utf-8", "replace")
    return next((name for name in known if hmac.compare_digest(known[name].encode(), given)), None)
