"""The web application: who may ask, and how a request reaches the desk."""

import sqlite3
from concurrent.futures import Executor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request, send_file, send_from_directory

from grader.errors import CourseError
from grader.gradebook.rubrics import Item
from grader.marking import evidence, screens
from grader.marking.desk import Desk, Request
from grader.marking.links import marker_with
from grader.marking.saving import Overtaken
from grader.marking.typed import Draft
from grader.marking.work import Place
from grader.pages.render import render

PACKAGE = Path(__file__).parents[1]
LOOPBACK = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data: blob:; connect-src 'self'; object-src blob:; frame-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the address holds the secret
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(desk: Desk, thread: Executor, secrets: dict[str, str], local: bool) -> Flask:
    """`thread` is the one that made the desk. `local` says that only this computer may ask."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 2**21

    @app.before_request
    def admit() -> None:
        g.marker = marker_with((request.view_args or {}).pop("secret", ""), secrets)
        if g.marker is None or _is_foreign(local):
            abort(Response("This needs a marker's link, as `course mark` prints it.\n", 403))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/<secret>/")
    def page() -> str:
        return render("marking/page", marker=g.marker)

    @app.get("/<secret>/static/<name>")
    def asset(name: str) -> Response:
        shared = name == "text.css"  # with the feedback pages
        return send_from_directory(
            PACKAGE / ("pages/templates" if shared else "marking/static"), name
        )

    @app.post("/<secret>/<any(go, undo, item, alive, notebook):action>")
    def ask(action: str) -> tuple[dict[str, Any], int]:
        return thread.submit(_answer, desk, action, *_read(g.marker, request.json)).result()

    @app.get("/<secret>/file/<submission>/<int:number>")
    def file(submission: str, number: int) -> Response:
        room = desk.room
        work = room.works.get(submission) or abort(404)
        paths = list(evidence.files_of(room.course, room.assignment.name, work).values())
        path = paths[number] if number < len(paths) else abort(404)
        return send_file(path, evidence.media_type(path), as_attachment=True, download_name="file")

    return app


def _is_foreign(local: bool) -> bool:
    """Whether another site is asking. A link in a mail may open the page, which holds no data."""
    if local and urlsplit(f"//{request.host}").hostname not in LOOPBACK:
        return True
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        return True
    followed = request.endpoint == "page" and request.headers.get("Sec-Fetch-Dest") == "document"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("none", "same-origin") and not followed


def _read(marker: str, sent: Any) -> tuple[Request, tuple[Item | None, str, str]]:
    """The request, and what it says about a rubric item."""
    try:
        draft, item = sent.get("draft"), sent.get("item", {})
        texts = {
            name: str(sent[name]) for name in ("queue", "came_from", "move", "seen") if name in sent
        }
        asked = Request(
            marker,
            place=Place(*map(str, sent["place"])) if sent.get("place") else None,
            at=Place(*map(str, sent["at"])) if sent.get("at") else None,
            names=bool(sent.get("names")),
            draft=Draft(
                list(draft["items"]), *(str(draft[f]) for f in ("mark", "extra", "comment"))
            )
            if draft
            else None,
            along=[Place(*map(str, place)) for place in sent.get("along", [])],
            **texts,
        )
        was = Item(**item["was"]) if item.get("was") else None
        return asked, (was, str(item.get("points", "")), str(item.get("sentence", "")))
    except (AttributeError, KeyError, TypeError):
        abort(400)


def _answer(
    desk: Desk, action: str, asked: Request, item: tuple[Item | None, str, str]
) -> tuple[dict[str, Any], int]:
    """Runs on the desk's thread."""
    try:
        if action == "item":
            return desk.change_item(asked, *item), 200
        if action == "notebook" and asked.place:
            return screens.whole_submission(desk.room, asked.place, asked.names), 200
        handle = {"undo": desk.undo, "alive": desk.keep_alive}.get(action, desk.go)
        return handle(asked), 200
    except Overtaken as error:
        now = desk.go(Request(asked.marker, asked.came_from, asked.place, names=asked.names))
        return {"error": str(error), "screen": now}, 409
    except CourseError as error:
        return {"error": str(error)}, 422
    except (sqlite3.Error, OSError) as error:
        return {"error": f"The gradebook cannot be used just now: {error}."}, 503
