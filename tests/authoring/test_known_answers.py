"""Right answers get full marks, and wrong ones lose marks and get their own diagnosis."""

import pytest
from support.neurons import COURSE, LESSONS, NAME
from support.tutor import run

from grader.authoring.mutants import mutants
from grader.course.known_answers import known_answers
from grader.course.sources import select


@pytest.mark.parametrize("notebook", select(COURSE), ids=lambda notebook: notebook.name)
def test_the_catalogue_holds(notebook):
    report = run(COURSE, "course", "verify", notebook.name)
    assert f"{notebook.name}: {len(notebook.coded)} exercises" in report


def test_a_weak_hidden_test_is_noticed(course):
    path = course.folder("source") / NAME / "three_neurons.ipynb"
    path.write_text(path.read_text().replace('"_hidden()\\n"', '"pass\\n"', 1))
    assert "keeps full marks" in run(course, "course", "verify", NAME, succeeds=False)


def test_mutants_change_the_solution_alone():
    source = "def f(a, b=1):\n    ### BEGIN SOLUTION\n    return a < b + 2\n    ### END SOLUTION"
    assert {name.split(" -> ")[1] for name in mutants(source, [range(2, 3)])} == {
        "pass",
        *(f"return {rest}" for rest in ("a <= b + 2", "a > b + 2", "a < b - 2", "a < b * 2")),
        *(f"return {rest}" for rest in ("b < b + 2", "a < a + 2", "a < b + 3", "a < b + 1")),
    }


def test_each_exercise_of_the_lessons_has_two_right_answers_and_three_wrong():
    for notebook in select(COURSE, LESSONS):
        for exercise in notebook.coded:
            known = known_answers(COURSE, notebook.path, exercise.key)
            assert len(known["right"]) >= 2 and len(known["wrong"]) >= 3, exercise.key
