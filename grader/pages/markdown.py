"""Markdown as inert HTML.

What Markdown must not read, such as maths, is set aside first and put back afterwards.
"""

import re
import secrets
from collections.abc import Mapping
from functools import lru_cache
from html import escape

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from grader.pages import prose
from grader.pages.maths import formula
from grader.pages.spans import Span, spans

MATHML = """
    math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover
    mtable mtr mtd mstyle mpadded mphantom menclose
""".split()  # noqa: SIM905
MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "width", "columnalign"}
MATHML_ATTRIBUTES |= {"alttext", "linethickness", "accent", "notation"}
TABLE_TAGS = "table|caption|thead|tbody|tfoot|tr|th|td"
TEXT_TAGS = "p br hr em strong b i u s code pre blockquote ul ol li sub sup h1 h2 h3 h4 h5 h6 img"
PICTURE_URL = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=\s]*")

# The HTML that a student may use. Any other tag shows as typed.
PICTURE = re.compile(
    r"!\[(?P<alt>[^\[\]\n]*)\]\((?P<target>[^()\n]*)\)"
    r"|<img\s[^<>]{0,200}?src=[\"'](?P<src>[^<>\"']*)[\"'][^<>]*>"
)
STYLED = re.compile(r"<(b|i|u|em|strong|sub|sup)>([^<>\n]*)</\1>|<br ?/?>")
TABLE = re.compile(r"<table\b(?:(?!<table\b).){0,20000}?</table>", re.DOTALL)
TABLE_TAG = re.compile(rf"(</?(?:{TABLE_TAGS})(?:\s+\w+=(?:\"[^\"<>]*\"|'[^'<>]*'|\w+))*\s*>)")

_TICKET = f"\ue000{secrets.token_hex(4)}"  # which no text can hold by design
_TICKETS = re.compile(f"{_TICKET}(\\d+)\ue001")


class _Aside(list[str]):
    """Finished HTML, for which a text holds tickets."""

    def put(self, html: str) -> str:
        self.append(self.restore(html))
        return f"{_TICKET}{len(self) - 1}\ue001"

    def restore(self, html: str) -> str:
        return _TICKETS.sub(lambda ticket: self[int(ticket[1])], html)


@lru_cache(maxsize=512)
def authors_html(text: str) -> Markup:
    """The course's own text, in which simple HTML such as <sub> works."""
    aside = _Aside()
    return cleaned(aside.restore(_AUTHORS.render(_without_code_and_maths(text, aside))))


def students_html(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """Tags show as typed, links do not lead anywhere, and only pasted `pictures` are drawn."""
    aside, undrawn = _Aside(), dict(pictures or {})
    text = _without_code_and_maths(text, aside)
    text = PICTURE.sub(lambda found: aside.put(_picture(found, undrawn)), text)
    text = STYLED.sub(lambda found: aside.put(_styled(found)), text)
    text = TABLE.sub(lambda found: aside.put(_table(found[0])), text)
    paragraphs = [
        one if prose.suits_markdown(one) else aside.put(escape(one).replace("\n", "<br>"))
        for one in re.split(r"\n(?:[ \t]*\n)+", text)
    ]
    return cleaned(aside.restore(prose.PARSER.render("\n\n".join(paragraphs))))


def cleaned(html: str) -> Markup:
    return Markup(_CLEANER.clean(html).replace("<p></p>", ""))


def _without_code_and_maths(text: str, aside: _Aside) -> str:
    parts = spans(re.sub(r"\r\n?", "\n", text))
    return "".join(span.typed if span.kind == "prose" else _ticket(span, aside) for span in parts)


def _ticket(span: Span, aside: _Aside) -> str:
    if span.kind == "fence":
        return aside.put(f"<pre><code>{escape(span.content)}</code></pre>") + "\n\n"
    if span.kind == "code":
        return aside.put(f"<code>{escape(span.content)}</code>")
    drawn = formula(span.content, span.kind == "block")
    return aside.put(drawn or f"<code>{escape(span.typed)}</code>")


def _picture(found: re.Match[str], undrawn: dict[str, str]) -> str:
    """Each is drawn once, or a short text could make a huge page."""
    name = found["src"] or (found["target"] or "").partition(' "')[0].strip()
    if PICTURE_URL.fullmatch(source := undrawn.pop(name, "")):
        return f'<img src="{source}" alt="{escape(found["alt"] or "a pasted picture")}">'
    return "[a picture]" if name.startswith("data:") else escape(found[0])


def _styled(found: re.Match[str]) -> str:
    return f"<{found[1]}>{escape(found[2])}</{found[1]}>" if found[1] else "<br>"


def _table(typed: str) -> str:
    parts = TABLE_TAG.split(typed)
    return "".join(part if index % 2 else escape(part) for index, part in enumerate(parts))


def _only_pasted(_tag: str, attribute: str, value: str) -> str | None:
    """An SVG is safe here because a browser runs and fetches nothing for an <img>."""
    return value if attribute != "src" or PICTURE_URL.fullmatch(value) else None


_AUTHORS = MarkdownIt("js-default", {"html": True})
_CLEANER = nh3.Cleaner(
    tags={*TEXT_TAGS.split(), *TABLE_TAGS.split("|"), *MATHML},
    attributes={"img": {"src", "alt"}, "li": {"value"}, "ol": {"start"}}
    | dict.fromkeys(("td", "th"), {"colspan", "rowspan"})
    | dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    allowed_classes={"li": {"plus", "minus"}},
    url_schemes={"data"},
    attribute_filter=_only_pasted,
)
