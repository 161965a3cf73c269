"""Canvas: a flat zip of NAME_[LATE_]USER_UPLOAD_FILE with no times, and the gradebook's CSV."""

import re
from collections.abc import Collection, Sequence
from statistics import median

from grader.intake.origin import Origin
from grader.lms import headers
from grader.lms.sheet import Sheet
from grader.lms.system import Layout, MarkColumn, Matches, System

AFTER_NAME = (
    r"(?P<late>(?:LATE|late)_)?(?P<id>anon_[A-Za-z0-9]{5}|(?<=_)\d{1,20})_"
    r"(?:(?P<upload>\d{1,20})_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
FILE_NAME = re.compile(rf"(?:(?P<name>[^/]*?)_)??{AFTER_NAME}", re.DOTALL)
NAME_ENDS_IN_NUMBER = re.compile(rf"(?P<name>[^/]*?_\d+)_{AFTER_NAME}", re.DOTALL)
TEST_STUDENT = ("studenttest", "teststudent")
COLUMN = re.compile(r"(?P<name>.*) \((?P<number>\d+)\)")
READ_ONLY = re.compile(r".*(current|final) (score|points|grade)|section", re.IGNORECASE)


def sort_files(matches: Matches, known: Collection[str]) -> Layout | None:
    hits = _likeliest_readings([hit for _, hit in matches], known)
    # ann_2027_01_x and bob_2027_01_x look like Canvas's names, but 2027 is nobody's id.
    if len({hit["id"] for hit in hits}) != len({hit.group("id", "name") for hit in hits}):
        return None
    layout = Layout(CANVAS.name)
    for (entry, _), hit in zip(matches, hits, strict=True):
        if hit["name"] in TEST_STUDENT:
            layout.strays.append(f"{entry.path} (Canvas's Test Student)")
            continue
        attempt = layout.attempt(hit["id"], hit["name"] or "")
        attempt.add(entry, hit["file"])
        attempt.late |= bool(hit["late"])
        layout.handins[hit["id"]].is_anonymous = hit["id"].startswith("anon")
        if hit["upload"]:  # Canvas numbers uploads as they arrive
            attempt.rank = max(attempt.rank, (int(hit["upload"]),))
            layout.handins[hit["id"]].uploads.add(int(hit["upload"]))
    return layout


def _likeliest_readings(hits: list[re.Match[str]], known: Collection[str]) -> list[re.Match[str]]:
    """In lee_2_101_9001_x the student is 2, or else lee_2 is 101. The class tells which."""
    options = [_readings(hit.string) for hit in hits]
    clear = [_digits(readings[0]) for readings in options if len(readings) == 1]
    usual = [median(lengths) for lengths in zip(*clear, strict=True)]

    def likelihood(hit: re.Match[str]) -> tuple[bool, float, int]:
        oddness = sum(abs(a - b) for a, b in zip(_digits(hit), usual, strict=False) if a and b)
        shortest = min(3, *filter(None, _digits(hit)))  # real numbers are seldom short
        return hit["id"] in known, -oddness, shortest

    return [max(readings, key=likelihood) for readings in options]


def _readings(path: str) -> list[re.Match[str]]:
    hits = filter(None, [FILE_NAME.fullmatch(path), NAME_ENDS_IN_NUMBER.fullmatch(path)])
    first, *other = hits
    is_next = other and not first["late"] and other[0]["name"] == f"{first['name']}_{first['id']}"
    return [first, *other] if is_next else [first]


def _digits(hit: re.Match[str]) -> tuple[int, int]:
    return len(hit["id"]), len(hit["upload"] or "")


def id_columns(header: Sequence[str]) -> list[int]:
    is_canvas = headers.named(header, ["id"]) and (
        headers.named(header, ["sis login id"]) or any(map(COLUMN.fullmatch, header))
    )
    return headers.named(header, headers.IDS) if is_canvas else []


def mark_column(sheet: Sheet, index: int) -> MarkColumn | None:
    maximum, hit = sheet.cell("points possible", index), COLUMN.fullmatch(sheet.header[index])
    if hit:
        return MarkColumn(hit["name"], maximum, hit["number"])
    if READ_ONLY.fullmatch(sheet.header[index]) or "read only" in maximum:
        return None
    return MarkColumn(sheet.header[index], maximum)  # Canvas offers to make a new assignment of it


def feedback_paths(student: str, origin: Origin) -> list[str]:
    """Canvas looks only at the two numbers, and shows the file under that upload's name."""
    options = [_readings(name) for name in origin.lms_names]
    ours = {student, *origin.members}
    hits = [max(readings, key=lambda hit: hit["id"] in ours) for readings in options]
    uploads = [hit for hit in hits if hit["upload"]]
    if best := max(uploads, key=lambda hit: hit["file"].endswith(".ipynb"), default=None):
        student, upload, name = best["id"], best["upload"], best["name"] or ""
    elif origin.rank:  # all that is known of a folder without names is its last upload
        upload, name = str(origin.rank[0]), ""
    else:
        return []
    name = re.sub(r"^anon|[\W\d_]", "", name) or "student"  # Canvas would take these for ids
    start = student if student.startswith("anon_") else f"{name}_{student}"
    return [f"{start}_{upload}_feedback.ipynb"]


CANVAS = System(
    "Canvas",
    id_columns=id_columns,
    mark_column=mark_column,
    made_up_students=TEST_STUDENT,
    left_alone=("ex", "n/a"),
    file_name=FILE_NAME,
    sort_files=sort_files,
    feedback_paths=feedback_paths,
    feedback_is_notebook=True,
    feedback_advice="On the assignment's page in Canvas, choose Re-Upload Submissions, once only.",
)
