"""The test of a submission in which every coded answer is right."""

from grader.course.sources import load
from support.tutor import hand_in, records_of, run


def assert_full_marks(course, name, files):
    """Hand in these files for an assignment. They earn every coded point, with nothing in doubt."""
    hand_in(course, "student", name, files)
    run(course, "course", "grade", name)
    record = records_of(course, name)["student"]
    coded = [(book, one) for book, one in load(course, name).exercises if not one.written]
    assert [record.score(book, one) for book, one in coded] == [one.points for _, one in coded]
    assert not record.reasons
