"""The few lines that end a grading run: who needs attention, and why."""

from collections import Counter
from collections.abc import Iterable

from grader.gradebook.student_record import Status, StudentRecord

MOST = 15


def summary(everyone: Iterable[StudentRecord]) -> str:
    counts: Counter[Status] = Counter()
    attention, notes = [], []
    for record in everyone:
        counts[record.status] += 1
        person = who(record.student, record.name)
        if record.reasons:
            attention.append(f"{person}: {'; '.join(record.reasons)}")
        elif record.notes:
            notes.append(f"{person}: {'; '.join(record.notes)}")
    heading = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    students = f"{counts.total()} student{'s' * (counts.total() > 1)}"
    lines = [f"Of {students}: {heading}." if counts else "There are no students yet."]
    return "\n".join(lines + briefly("Needs attention", attention) + briefly("Notes", notes))


def who(student: str, name: str) -> str:
    return f"{name} ({student})" if name else student


def listed(title: str, items: list[str]) -> list[str]:
    """An indented list. Names and file names cannot send commands to the terminal."""
    lines = ("".join(c if c.isprintable() else "?" for c in item[:300]) for item in items)
    return [f"{title}:", *(f"  {line}" for line in lines)] if items else []


def briefly(title: str, items: list[str]) -> list[str]:
    """The start of a list that the report gives in full."""
    more = [f"and {len(items) - MOST} more: see `course report`"] if len(items) > MOST else []
    return listed(title, items[:MOST] + more)
