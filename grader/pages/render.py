"""Fill in a page's template. Everything is escaped unless `markdown` has made it safe."""

from functools import cache
from typing import Any

import jinja2

from grader.course.assignment import cell_path
from grader.pages.markdown import authors_html, cleaned, students_html
from grader.pages.terminal import who


def render(page: str, **values: Any) -> str:
    """A page of grader/marking/templates is named `marking/PAGE`."""
    return _environment().get_template(f"{page}.html.jinja").render(values)


@cache
def _environment() -> jinja2.Environment:
    marking = jinja2.PrefixLoader({"marking": jinja2.PackageLoader("grader.marking")})
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader("grader.pages"), marking]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {"cell_path": cell_path, "person": who}
    environment.filters |= {
        "authors": authors_html,
        "students": students_html,
        "cleaned": cleaned,
        "points": lambda number: f"{round(number, 2):g}",
        "signed": lambda number: f"{round(number, 2):+g}".replace("-", "−"),
    }
    return environment
