"""Markdown as inert HTML, with its maths as MathML, which needs no script or network."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

MATHML = """
    math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover
    mtable mtr mtd mstyle mpadded mphantom
""".split()  # noqa: SIM905
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "width", "columnalign"}
TEXT = "p br hr em strong s code pre blockquote ul ol li sub sup table thead tbody tr th td"
MAX_FORMULA = 2000


@lru_cache(maxsize=512)
def authors_html(text: str) -> Markup:
    """The course's own text, in which simple HTML such as <sub> works."""
    return Markup(_CLEANER.clean(_AUTHORS.render(text)))


def students_html(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """Tags show as typed, links do not lead anywhere, and only pasted `pictures` are drawn."""
    return Markup(_CLEANER.clean(_STUDENTS.render(text, {"pictures": pictures or {}})))


@lru_cache(maxsize=4096)
def _formula(latex: str, display: str) -> str:
    try:
        if len(latex) <= MAX_FORMULA:
            # The converter knows this layout by its other name only.
            return convert(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # the converter has an exception of its own for each kind of slip
        pass
    return f"<code>{escape(latex)}</code>"


def _picture(_renderer: Any, tokens: Any, index: int, _options: Any, env: Any) -> str:
    source = env.get("pictures", {}).get(tokens[index].attrGet("src"))
    return f'<img src="{source}" alt="a pasted picture">' if source else "[a picture]"


def _parser(html: bool) -> MarkdownIt:
    def maths(latex: str, options: dict[str, Any]) -> str:
        return _formula(latex, "block" if options["display_mode"] else "inline")

    parser = MarkdownIt("js-default", {"html": html, "breaks": not html})
    parser.use(dollarmath_plugin, renderer=maths, double_inline=True, allow_labels=False)
    parser.add_render_rule("image", _picture)
    return parser


def _only_pasted(_tag: str, attribute: str, value: str) -> str | None:
    pasted = value.startswith(("data:image/png;", "data:image/jpeg;"))
    return value if attribute != "src" or pasted else None


_AUTHORS, _STUDENTS = _parser(html=True), _parser(html=False).disable(["link", "autolink"])
_CLEANER = nh3.Cleaner(
    tags={*TEXT.split(), *MATHML, "img", "h3", "h4"},
    attributes={"img": {"src", "alt"}} | dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    url_schemes={"data"},
    attribute_filter=_only_pasted,
)
