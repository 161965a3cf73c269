"""`course preview`: serve the website on this computer, as it would be if all were published."""

import contextlib
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from grader.course.settings import Course
from grader.publishing.choice import Choice
from grader.publishing.publish import publish
from grader.publishing.site import SITE


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def server_for(folder: Path) -> ThreadingHTTPServer:
    """On a free port that only this computer can reach."""
    return ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder)))


def preview(course: Course, only: list[str]) -> None:
    print("Making the website ...", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        publish(course, Path(scratch), Choice("OWNER/REPO", only))
        with server_for(Path(scratch, SITE)) as server, contextlib.suppress(KeyboardInterrupt):
            print(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops it.")
            print("The Colab buttons work only once the course is published.", flush=True)
            server.serve_forever()
