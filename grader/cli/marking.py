"""The commands that follow grading."""

from grader.cli.arguments import Commands, add_command, short
from grader.course.settings import Course


def add_commands(commands: Commands) -> None:
    add_command(commands, report, assignment=True)


def report(course: Course, assignment: str) -> None:
    """write one page on how the class did"""
    from grader.course.sources import load
    from grader.gradebook.connection import open_gradebook
    from grader.gradebook.records import class_records
    from grader.pages.feedback import refresh
    from grader.pages.report import write_report

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        records = class_records(course, chosen, db)
        refresh(course, chosen, db, records)
    print(f"Report: {short(write_report(course, chosen, records))}")
