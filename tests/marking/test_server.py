"""Who gets an answer from the server, on real sockets of this computer."""

import json
import sqlite3
import ssl
import subprocess
import threading
import urllib.request
from contextlib import closing, contextmanager
from urllib.error import HTTPError

import pytest
from support.graded_class import ASSIGNMENT, WHY, graded, new_course

from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.marking import desk
from grader.marking.server import Address, listening

FILES = {"a.html": "<script></script>", "b.PDF": "%PDF", "c.svg": "<svg/>", "d.docx": "PK"}


@contextmanager
def serving(course, address=None, **options):
    with listening(course, ASSIGNMENT, ["Ana", "Ben"], address or Address(), **options) as running:
        threading.Thread(target=running.server.serve).start()
        yield running.links


def fetch(link, sent=None, context=None, **headers):
    """The status, the body and the headers."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    data = None if sent is None else json.dumps(sent).encode()
    request = urllib.request.Request(link, data, {"Content-Type": "application/json"} | headers)
    direct = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    try:
        reply = urllib.request.build_opener(*direct).open(request)
    except HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read().decode(), reply.headers


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("server"))
    graded(course, "ada", "A line.", files=FILES)
    return course


def test_only_a_link_and_only_its_own_page_get_anything(course):
    with serving(course) as links:
        link, asked = links["Ana"], {"queue": f"question:{WHY}"}
        start = link.rsplit("/", 2)[0]
        assert start.startswith("http://127.0.0.1:") and link != links["Ben"]
        assert "A line." in fetch(f"{link}go", asked, Origin=start)[1]
        refused = [
            fetch(f"{start}/"),
            fetch(f"{start}/{'0' * 32}/go", asked),
            fetch(f"{start}/%C3%A9/static/keys.js"),
            fetch(f"{link}go", asked, Origin="https://example.org"),
            fetch(f"{link}go", asked, Host="example.org"),
            fetch(f"{link}go", asked, Sec_Fetch_Site="same-site"),
            fetch(link, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="iframe"),
        ]
        assert {(status, len(body) < 99) for status, body, _ in refused} == {(403, True)}
        assert fetch(link, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")[0] == 200
        assert fetch(f"{link}go", {"place": 3})[0] == 400


def test_no_file_is_served_as_a_page(course):
    with serving(course) as links:
        screen = json.loads(fetch(f"{links['Ana']}go", {"queue": f"question:{WHY}"})[1])
        replies = [fetch(f"{links['Ana']}file/{screen['place'][0]}/{n}") for n in range(4)]
    types = [headers.get_content_type() for _, _, headers in replies]
    assert types == ["text/plain", "application/pdf", "text/plain", "application/octet-stream"]
    assert [body for _, body, _ in replies] == list(FILES.values())


def test_links_outlive_the_server_until_they_are_renewed(course):
    def secret(renew):
        with listening(course, ASSIGNMENT, ["Ana"], Address(), renew) as running:
            return running.links["Ana"].split("/")[-2]

    assert secret(False) == secret(False) != secret(True)
    assert (course.root / ".course-links").stat().st_mode & 0o077 == 0


def test_it_starts_while_another_command_runs_and_lets_one_run(course):
    with open_gradebook(course, ASSIGNMENT), serving(course) as links:
        assert fetch(f"{links['Ana']}go", {})[0] == 200
        with pytest.raises(CourseError, match="already running"), serving(course):
            pass


def test_a_save_that_the_gradebook_refuses_is_reported(course, monkeypatch):
    def impatient(course, connect=desk.connect):
        db = connect(course)
        db.execute("PRAGMA busy_timeout = 0")
        return db

    monkeypatch.setattr(desk, "connect", impatient)
    with serving(course) as links, closing(sqlite3.connect(course.database)) as other:
        screen = json.loads(fetch(f"{links['Ana']}go", {"queue": f"question:{WHY}"})[1])
        other.execute("BEGIN IMMEDIATE")
        status, body, _ = fetch(f"{links['Ana']}go", screen | {"draft": screen["saved"]})
    assert status == 503 and "locked" in body


def test_another_address_needs_a_certificate(course, tmp_path):
    with pytest.raises(CourseError, match="--certificate"), serving(course, Address("127.0.0.2")):
        pass
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    with pytest.raises(CourseError, match="PEM"), serving(course, Address(certificate=key)):
        pass
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    with serving(course, Address("127.0.0.1", 0, certificate, key)) as links:
        link, trust = links["Ana"], ssl.create_default_context(cafile=certificate)
        assert link.startswith("https://")
        assert fetch(f"{link}go", {}, trust, Origin=link.rsplit("/", 2)[0])[0] == 200
