"""The few lines that end a grading run: who needs attention, and why."""

from collections import Counter
from collections.abc import Iterable

from grader.store.standing import Standing, Status

MOST = 15


def summary(everyone: Iterable[Standing]) -> str:
    counts: Counter[Status] = Counter()
    attention, notes = [], []
    for standing in everyone:
        counts[standing.status] += 1
        who = f"{standing.name} ({standing.student})" if standing.name else standing.student
        if standing.reasons:
            attention.append(f"{who}: {'; '.join(standing.reasons)}")
        elif standing.notes:
            notes.append(f"{who}: {'; '.join(standing.notes)}")
    heading = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    lines = [
        f"Of {counts.total()} students: {heading}." if counts else "There are no students yet."
    ]
    return "\n".join(lines + listed("Needs attention", attention) + listed("Notes", notes))


def listed(title: str, items: list[str]) -> list[str]:
    """A short indented list. Names and file names cannot send commands to the terminal."""
    more = [f"and {len(items) - MOST} more: see `course report`"] if len(items) > MOST else []
    lines = ("".join(c if c.isprintable() else "?" for c in item[:300]) for item in items[:MOST])
    return [f"{title}:", *(f"  {line}" for line in [*lines, *more])] if items else []
