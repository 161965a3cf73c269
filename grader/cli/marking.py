"""The commands that follow grading."""

from pathlib import Path

from grader.cli.arguments import Commands, add_command, short
from grader.course.settings import Course
from grader.errors import CourseError


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, mark, assignment=True)
    parser.add_argument(
        "--marker",
        metavar="NAME",
        dest="markers",
        action="append",
        help="make a link for this person; repeat it for each (default: your login name)",
    )
    parser.add_argument("--port", type=int, default=8642, help="default: %(default)s")
    parser.add_argument("--host", default="127.0.0.1", help="any other needs --certificate")
    parser.add_argument("--certificate", metavar="PEM", type=Path, help="serve HTTPS with it")
    parser.add_argument("--key", metavar="PEM", type=Path, help="the certificate's private key")
    parser.add_argument("--new-links", action="store_true", help="make all earlier links useless")

    add_command(commands, report, assignment=True)

    parser = add_command(commands, return_, assignment=True)
    parser.add_argument("-o", "--output", metavar="ZIP", type=Path, required=True)


def mark(
    course: Course,
    assignment: str,
    markers: list[str] | None,
    host: str,
    port: int,
    certificate: Path | None,
    key: Path | None,
    new_links: bool,
) -> None:
    """serve the page for marking written answers and settling open marks"""
    import contextlib
    import getpass
    import signal

    from grader.course.sources import load
    from grader.intake.folder import submitted
    from grader.marking.server import Address, listening

    chosen = load(course, assignment)
    if not submitted(course, chosen.name) and not course.database.exists():
        raise CourseError("there is nothing to mark. Run `course collect`, then `course grade`.")
    names = [name.strip() for name in markers or [getpass.getuser()]]
    if not all(names):
        raise CourseError("--marker needs a name.")
    address = Address(host, port, certificate, key)
    with listening(course, chosen, names, address, new_links) as running:
        if running.rescored:
            print(f"A marking guide in source/ has changed, and with it {running.rescored} marks.")
        print(f"Marking {chosen.name}. Open your link in a browser, and keep it to yourself:")
        for name, link in running.links.items():
            print(f"  {name}: {link}")
        print("Each mark is saved as it is given. Ctrl+C stops the server.", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt):
            running.server.serve()
    print(f"\nStopped. Next: course export, and course return {chosen.name} -o feedback.zip")


def report(course: Course, assignment: str) -> None:
    """write one page on how the class did"""
    from grader.course.sources import load
    from grader.gradebook.connection import open_gradebook
    from grader.gradebook.dropped import counted
    from grader.gradebook.records import class_records
    from grader.pages.feedback import refresh
    from grader.pages.report import write_report

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        records = class_records(course, chosen, db)
        refresh(course, chosen, db, records)
        print(f"Report: {short(write_report(course, counted(db, chosen), db, records))}")


def return_(course: Course, assignment: str, output: Path) -> None:
    """pack everyone's feedback for the LMS that the work came from"""
    from grader.course.sources import load
    from grader.pages.hand_back import hand_back

    print(hand_back(course, load(course, assignment), output))
