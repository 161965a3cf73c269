"""Which marker has which answer in front of them, so that no two are handed the same one."""

import time
from dataclasses import dataclass, field

from grader.marking.work import Place

SECONDS = 150  # an open page renews its hold, at least once a minute even in a background tab


@dataclass
class Turns:
    _held: dict[str, tuple[Place, float]] = field(default_factory=dict)

    def hold(self, marker: str, place: Place | None) -> None:
        """A marker holds one place, or none."""
        self._held.pop(marker, None)
        if place:
            self._held[marker] = (place, time.monotonic() + SECONDS)

    def others(self, marker: str) -> dict[Place, str]:
        """Who else holds what."""
        now = time.monotonic()
        held = self._held.items()
        return {place: name for name, (place, until) in held if name != marker and until > now}
