"""The feedback page as a notebook, for an LMS that shows it under the name of the student's."""

import html
import re
from typing import Any

from grader import files
from grader.pages.render import render

# Jupyter and Colab drop MathML from a cell, and draw LaTeX themselves.
MATH = re.compile(r'<math\b(?=[^>]*display="(\w+)")[^>]*?alttext="([^"]*)".*?</math>', re.DOTALL)
STRAY = re.compile(r'(<[a-z](?:[^>"]|"[^"]*")*>)|[$\\]')  # signs that would start maths there


def feedback_notebook(values: dict[str, Any]) -> str:
    """`values` are those of the page. Each of its sections becomes a cell that holds no code."""
    sections = re.split(r"(?=<section)", render("feedback_body", **values))
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{n}", "metadata": {}, "source": _cell(section)}
        for n, section in enumerate(sections)
    ]
    return files.as_json({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def _cell(section: str) -> str:
    """HTML on one line, which Markdown leaves alone."""
    parts = MATH.split(re.sub(r"</?section[^>]*>", "", section))
    text = "".join(map(_part, parts[::3], [*parts[1::3], ""], [*parts[2::3], ""]))
    return "<div>" + text.strip().replace("\n", "&#10;").replace("`", "&#96;") + "</div>"


def _part(text: str, display: str, latex: str) -> str:
    """Some HTML, and the formula that follows it."""
    text = STRAY.sub(lambda found: _inert(found[1] or f"<span>{found[0]}</span>"), text)
    latex = " ".join(html.unescape(latex).replace("<", r"\lt ").replace(">", r"\gt ").split())
    dollars = {"block": "$$", "inline": "$"}.get(display, "")
    return f"{text}{dollars}{latex}{dollars}"


def _inert(tag: str) -> str:
    return tag.replace("$", "&#36;").replace("\\", "&#92;")
