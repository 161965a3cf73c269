"""The class as last read from the gradebook.

Reading 1,000 students takes too long to do for each answer, so this only says where to look.
Whatever is shown or saved is read afresh, for the students that it concerns.
"""

import sqlite3
from collections.abc import Collection, Iterable

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.deadlines import record_penalties
from grader.gradebook.dropped import counted
from grader.gradebook.history import outside_writes
from grader.gradebook.records import class_records
from grader.gradebook.second_looks import read_seen
from grader.gradebook.student_record import StudentRecord
from grader.marking import queues
from grader.marking.questions import questions_of
from grader.marking.work import Place, Work
from grader.pages.feedback import refresh


class Classroom:
    def __init__(self, course: Course, assignment: Assignment, db: sqlite3.Connection) -> None:
        self.course, self.assignment, self.db = course, assignment, db
        self.works: dict[str, Work] = {}
        self._queues: dict[str, queues.Queue] = {}
        self._attention = queues.attention_queue({}, [])
        self._behind: list[str] = []  # submissions whose feedback is, the most urgent first
        self.read_all()

    @property
    def is_behind(self) -> bool:
        """Whether another program, such as `course grade` or formgrader, has written since."""
        return outside_writes(self.db) != self._writes

    def read_all(self) -> None:
        self._writes = outside_writes(self.db)
        self.questions = questions_of(counted(self.db, self.assignment))
        self.records = class_records(self.course, self.assignment, self.db)
        self.works, self._queues = self._as_works(self.records), {}
        self._attention = queues.attention_queue(self.works, self._attention.places)

    def read(self, submissions: Collection[str]) -> dict[str, Work]:
        """These submissions as they are now, without any that have left the class."""
        known = self.works.keys() & submissions
        records = self._records_of(known)
        alike = [one for one in records if one.result and one.marks.keys() == self.questions.keys()]
        if (found := self._as_works(alike)).keys() == known:
            self.works |= found
        else:  # a student or an exercise has gone
            self.read_all()
        return {key: self.works[key] for key in known if key in self.works}

    def work_at(self, place: Place) -> Work:
        """The submission as it is now."""
        work = self.read([place.submission]).get(place.submission)
        if not work or place.cell not in work.cells:
            raise CourseError("This student or exercise no longer counts. Press D to move on.")
        return work

    def note_new_marks(self, submissions: Collection[str]) -> None:
        """A late penalty is a share of the marks, so nbgrader's copy of it changes with them."""
        works = self.read(submissions)
        record_penalties(self.db, {key: work.record.penalties for key, work in works.items()})
        self._behind = list(dict.fromkeys([*submissions, *self._behind]))

    def note_new_wording(self) -> None:
        """A rubric has changed, which any student's feedback may quote."""
        self._behind = list(dict.fromkeys([*self._behind, *self.works]))

    def write_feedback(self, most: int | None = None) -> None:
        """Bring up to date the pages of those who have been marked since this was last done."""
        if touched := self._behind[:most]:
            refresh(self.course, self.assignment, self.db, self._records_of(touched))
        del self._behind[:most]

    def queue(self, name: str) -> queues.Queue:
        kind, _, key = name.partition(":")
        if kind == "student" and key in self.works:
            return queues.student_queue(self.works[key])
        if kind == "question" and key in self.questions:
            if name not in self._queues:
                self._queues[name] = queues.question_queue(self.questions[key], self.works)
            return self._queues[name]
        return self._attention if name == queues.ATTENTION else queues.Queue(name, "", [])

    def left(self, queue: queues.Queue) -> int:
        """How many of its places are waiting."""
        return sum(queue.is_waiting(self.works[work], cell) for work, cell in queue.places)

    def _records_of(self, submissions: Collection[str]) -> list[StudentRecord]:
        students = {self.works[key].record.student for key in submissions if key in self.works}
        return class_records(self.course, self.assignment, self.db, only=students)

    def _as_works(self, records: Iterable[StudentRecord]) -> dict[str, Work]:
        seen, works = read_seen(self.db), {}
        for record in records:
            if (stored := record.submission) and record.result:
                is_seen = seen.get(stored.id) == stored.content
                works[stored.id] = Work(record, stored, record.result, self.questions, is_seen)
        return works
