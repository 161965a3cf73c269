"""Start the marking page's server, and stop it."""

import socket
import ssl
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cheroot.ssl.builtin import BuiltinSSLAdapter
from cheroot.wsgi import Server
from filelock import FileLock, Timeout

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.cells import has_table
from grader.gradebook.connection import connect, open_gradebook
from grader.marking.app import LOOPBACK, create_app
from grader.marking.desk import Desk
from grader.marking.links import link_secrets


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = 0  # any that is free
    certificate: Path | None = None
    key: Path | None = None


@dataclass(frozen=True)
class Running:
    server: Server  # listening; `serve` answers until it is stopped
    links: dict[str, str]  # by marker
    rescored: int  # marks that changed because a guide in source/ has


@contextmanager
def listening(
    course: Course,
    assignment: Assignment,
    markers: Sequence[str],
    address: Address,
    new_links: bool = False,
) -> Iterator[Running]:
    server = Server((address.host, address.port), None, request_queue_size=64)
    server.ssl_adapter = _encryption(address)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(course.root / f".course-mark-{assignment.name}", 0))
        except Timeout as error:
            raise CourseError(f"`course mark {assignment.name}` is already running.") from error
        _make_ready(course, assignment)
        thread = stack.enter_context(ThreadPoolExecutor(1))
        desk = thread.submit(Desk, course, assignment.name).result()
        stack.callback(lambda: thread.submit(desk.close).result())
        secrets = link_secrets(course, assignment.name, markers, new_links)
        server.wsgi_app = create_app(desk, thread, secrets, local=not address.certificate)
        _bind(server, address)
        stack.callback(server.stop)
        start = _start_of_links(address, int(server.bind_addr[1]))
        links = {name: f"{start}/{secret}/" for name, secret in secrets.items()}
        yield Running(server, links, desk.rescored)


def _encryption(address: Address) -> BuiltinSSLAdapter | None:
    if not address.certificate:
        if address.host not in LOOPBACK or address.key:
            raise CourseError(
                "Marks and links must not cross a network unencrypted. "
                "Add --certificate FILE and --key FILE, or leave out --host."
            )
        return None
    try:
        return BuiltinSSLAdapter(str(address.certificate), str(address.key or address.certificate))
    except (ssl.SSLError, OSError) as error:
        raise CourseError(
            f"{address.certificate} and its key cannot be used. Both must be PEM files ({error})."
        ) from error


def _make_ready(course: Course, assignment: Assignment) -> None:
    """Have the gradebook made or upgraded, unless a command that is still running has done so."""
    while True:
        try:
            with open_gradebook(course, assignment, wait=0):
                return
        except CourseError as error:
            if not isinstance(error.__cause__, Timeout):
                raise
        if course.database.exists():
            with closing(connect(course)) as db:
                if has_table(db, "course_marking"):
                    return
        time.sleep(0.2)


def _bind(server: Server, address: Address) -> None:
    try:
        if not 0 <= address.port < 2**16:
            raise OSError("there is no such port")
        server.prepare()
    except OSError as error:
        raise CourseError(
            f"Cannot listen on {address.host}, port {address.port}: {error}. "
            "Choose another with --port."
        ) from error


def _start_of_links(address: Address, port: int) -> str:
    host = socket.getfqdn() if address.host in ("0.0.0.0", "::") else address.host
    scheme = "https" if address.certificate else "http"
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
