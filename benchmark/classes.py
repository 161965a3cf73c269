"""Made-up classes to time the graders on."""

import json
import random
from pathlib import Path
from typing import Any

from grader.authoring.samples import filled_in, mixed_answers
from grader.course.assignment import Assignment, Notebook
from grader.course.scratch import scratch_copy
from grader.course.settings import Course


def make_class(
    course: Course, assignment: Assignment, size: int, folder: Path, seed: int, demos: bool = True
) -> Course:
    """No two students' answers are alike, and each file holds saved outputs, as real ones do."""
    copy = scratch_copy(course, folder)
    chance = random.Random(seed)
    outputs = {book.name: _saved_outputs(course, book) for book in assignment.notebooks}
    for number in range(size):
        handed_in = copy.folder("submitted") / f"s{number:04}" / assignment.name
        handed_in.mkdir(parents=True)
        slips = chance.uniform(0, 0.4)
        for notebook in assignment.notebooks:
            answers = mixed_answers(course, notebook, chance, slips)
            answers = {key: f"{text}\n# {number}" for key, text in answers.items()}
            document = filled_in(course, notebook, answers)
            for cell in document["cells"]:
                if "demo" in cell["metadata"].get("tags", []):
                    cell["outputs"] = outputs[notebook.name][cell["id"]]
                    cell["metadata"]["tags"] += [] if demos else ["skip-execution"]
            (handed_in / notebook.path.name).write_text(json.dumps(document), encoding="utf-8")
    return copy


def _saved_outputs(course: Course, notebook: Notebook) -> dict[str, Any]:
    path = course.root / "solutions" / notebook.path.parent.name / notebook.path.name
    return {cell["id"]: cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"]}
