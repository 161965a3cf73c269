"""The model answers and marking guides, for the tutor to keep open beside formgrader."""

from pathlib import Path

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.pages.render import render


def write_marking_page(course: Course, assignment: Assignment) -> Path:
    questions = [
        (notebook, exercise, exercise.answer.worked)
        for notebook, exercise in assignment.exercises
        if exercise.written
    ]
    path = course.root / "reports" / assignment.name / "marking.html"
    files.write(path, render("marking", assignment=assignment, questions=questions))
    return path
