from contextlib import closing
from sqlite3 import connect

import pytest
from nbgrader.api import Gradebook

from grader.gradebook.submissions import add_submission


@pytest.mark.filterwarnings("ignore:Object of type")  # from nbgrader's own add_submission
def test_a_submission_has_the_rows_that_nbgrader_gives_it(tmp_path):
    path = tmp_path / "gradebook.db"
    with Gradebook(f"sqlite:///{path}") as book:
        book.add_assignment("ps")
        book.add_notebook("p", "ps")
        book.add_grade_cell("test", "p", "ps", max_score=1, cell_type="code")
        book.add_solution_cell("answer", "p", "ps")
        book.add_task_cell("task", "p", "ps", max_score=2, cell_type="markdown")
        book.add_student("theirs")
        book.add_submission("ps", "theirs")
    with closing(connect(path)) as db, db:
        add_submission(db, "ps", "ours")
    with Gradebook(f"sqlite:///{path}") as book:
        for student in ("theirs", "ours"):
            work = book.find_submission_notebook("p", "ps", student)
            assert sorted(one.name for one in work.grades) == ["task", "test"]
            assert sorted(one.name for one in work.comments) == ["answer", "task"]
