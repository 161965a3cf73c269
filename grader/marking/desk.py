"""What markers can ask for. One thread does it all, so no two requests ever cross."""

import time
from dataclasses import dataclass, field, replace

from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.cells import require_same_cells
from grader.gradebook.connection import connect
from grader.gradebook.rubrics import Item
from grader.hashes import hash_files
from grader.marking import rubric_changes, saving, screens
from grader.marking.classroom import Classroom
from grader.marking.moves import destination
from grader.marking.queues import ATTENTION
from grader.marking.screens import Screen
from grader.marking.turns import Turns
from grader.marking.typed import Draft
from grader.marking.undo import undo
from grader.marking.work import Place

PAUSE = 30  # seconds between readings of the whole class that nobody has asked for
PAGES_AT_ONCE = 12  # of feedback, since every marker waits meanwhile


@dataclass(frozen=True)
class Request:
    """Who asks, what their page shows, and where they want to go."""

    marker: str
    queue: str = ""  # none is the overview
    place: Place | None = None  # on the page
    came_from: str = ""  # the queue on the page
    at: Place | None = None  # where to move from, if not from `place`
    move: str = "stay"  # or "next" that is waiting, or one step "forward" or "back"
    names: bool = False
    seen: str = ""
    draft: Draft | None = None  # to save before moving
    along: list[Place] = field(default_factory=list)


class Desk:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._name, self._db = course, assignment, connect(course)
        self._turns, self._sources, self._read_at = Turns(), "", 0.0
        self.rescored = self._catch_up(always=True)

    def close(self) -> None:
        self.room.write_feedback()
        self._db.close()

    def go(self, request: Request) -> Screen:
        """Save what there is to save, and move."""
        said = ""
        if request.draft and request.place:
            others = self._turns.others(request.marker)
            along = set(request.along) - others.keys()
            count = saving.save(
                self.room, request.marker, request.place, request.seen, request.draft, along
            )
            said = f"Saved {count} marks." if count > 1 else "Saved."
        screen = self._moved(replace(request, place=request.at or request.place))
        return screen | {"said": f"{said} {screen.get('said', '')}".strip()}

    def undo(self, request: Request) -> Screen:
        place, said = undo(self.room, request.marker)
        here = place in self.room.queue(request.queue).places
        queue = request.queue if here else f"student:{place.submission}"
        return self.go(Request(request.marker, queue, place, names=request.names)) | {"said": said}

    def change_item(self, request: Request, was: Item | None, points: str, sentence: str) -> Screen:
        if not request.place or request.place.cell not in self.room.questions:
            raise CourseError("Open a question first.")
        work = self.room.work_at(request.place)
        undisturbed = request.seen == saving.stamp(self.room, work, request.place.cell)
        item, changed = rubric_changes.change_item(
            self.room, request.marker, request.place, was, points, sentence
        )
        said = f"Rubric saved; {changed} mark{'s' * (changed != 1)} changed."
        facts = {"said": said, "added": None if was else item, "undisturbed": undisturbed}
        return self.go(request) | facts

    def keep_alive(self, request: Request) -> Screen:
        """An open page says that it still has its answer, and hears how much is left."""
        self._turns.hold(request.marker, request.place)
        self.room.write_feedback(PAGES_AT_ONCE)
        if time.monotonic() - self._read_at > PAUSE:
            self._catch_up()
        queue = self.room.queue(request.queue)
        if request.place in queue.places:
            return {"progress": screens.progress(self.room, queue, request.place)}
        return {}

    def _moved(self, request: Request) -> Screen:
        self._turns.hold(request.marker, None)
        if not self.room.queue(request.queue).places and request.queue != ATTENTION:
            self._catch_up(always=True)
            return screens.overview(self.room, request.names)
        others = self._turns.others(request.marker)
        place = destination(self.room, request.queue, request.place, request.move, others)
        if not place and self.room.is_behind:
            self._catch_up()
            place = destination(self.room, request.queue, request.place, request.move, others)
        queue = self.room.queue(request.queue)
        if not place:
            overview = self._moved(replace(request, queue=""))
            return overview | {"said": screens.at_the_end(self.room, queue.name, others)}
        self._turns.hold(request.marker, place)
        return screens.answer(self.room, queue, place, request.names, others)

    def _catch_up(self, always: bool = False) -> int:
        """Follow source/ and the gradebook. Returns how many marks a new guide has changed."""
        self._read_at = time.monotonic()
        sources = hash_files(sorted(self._course.folder("source").glob(f"{self._name}/*.ipynb")))
        if sources == self._sources:
            if always or self.room.is_behind:
                self.room.read_all()
            return 0
        assignment = load(self._course, self._name)
        require_same_cells(self._course, assignment)
        self.room: Classroom = Classroom(self._course, assignment, self._db)
        changed, self._sources = rubric_changes.follow_guides(self.room), sources
        return changed
