"""Students' Markdown shows as Jupyter shows it, keeps what was typed, and runs nothing."""

import html
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.pages import prose
from grader.pages.markdown import authors_html, students_html


def shown(text):
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub("<br>", "\n", students_html(text)))).strip()


@pytest.mark.parametrize(
    "text",
    [
        "0.21*0.21*0.21",
        "A3*A1 + B3*A2",
        "(A3*A1)*X + (a+b)*(c+d)*Y",
        "x**2 + y**2",
        "2 * 3 * 4",
        "x *-1 + y*-1",
        "w_1 + w_2 and __init__",
        "a<b and c>d",
        "it costs $5 or $10",
        r"C:\data\{x}",
        "[1]: see",
        "[a](https://example.org)",
        "![lost](attachment:gone.png)",
        "<script>alert(1)</script>",
        r"$\frac{1}{2$ is broken",
        "$a} + b$",
        "a | b\n-|-\n|x| is 1 | 2 | 3",
    ],
)
def test_nothing_typed_is_lost(text):
    assert shown(text).split() == text.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "**Bold**, *slanted* and _so_.",
            "<strong>Bold</strong>, <em>slanted</em> and <em>so</em>",
        ),
        ("$a*b*c$", 'display="inline"'),
        ("$ x $", 'display="inline"'),
        (r"\(x^2\)", "<msup>"),
        (r"\\(x^2\\)", "<msup>"),
        ("\\[\nx^2\n\\]", 'display="block"'),
        ("So\n$$\na\n- b\n$$", 'display="block"'),
        ("\\begin{align}\na &= b \\\\\n&= c\n\\end{align}", "<mtable"),
        (r"$$\begin{aligned} a &= b \\[2pt] c &= d \end{aligned}$$", "<mtable"),
        (r"\begin{equation} x_1 \end{equation}", "<msub>"),
        (r"$84% + y$", "<mi>y</mi>"),
        ("$S = (a + b)X + (c + d)Y + (e + f)$", "<mi>X</mi><mo>+</mo></mrow></math><math"),
        (r"$\text{<b>}$", "&lt;b&gt;</mtext>"),
        ("a | b\n-|-\n$|x|$ | 2", "<td><math"),
        ('<table border="1">\n<tr><th>a</th></tr>\n\n<tr><td>$x$</td></tr></table>', "<td><math"),
        ("x<sub>1</sub><br>y", "x<sub>1</sub><br>y"),
        ("`$x$ a*b*`", "<code>$x$ a*b*</code>"),
        ("```python\nif a < b:\n\n    $x$\n```\nafter", "if a &lt; b:\n\n    $x$\n</code></pre>"),
        ("1. one\n3. three", '<li value="3">three'),
        ("S = a\n+ b\n- c", '<li class="minus">c'),
    ],
)
def test_what_jupyter_draws_is_drawn(text, expected):
    assert expected in students_html(text)


def test_aligned_lines_get_no_numbers():
    assert shown(r"\begin{align} a &= b \\ c &= d \end{align}") == "a=bc=d"


def test_an_authors_maths_and_html_are_drawn():
    page = authors_html("H<sub>2</sub> and $a_1 * b_1 * c$ <script>x</script>")
    assert "<sub>2</sub>" in page and "<msub>" in page and "script" not in page


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "svg+xml"])
def test_each_kind_of_picture_is_drawn_once(kind):
    url = f"data:image/{kind};base64,AAAA"
    page = students_html("![p](attachment:1) " * 3, {"attachment:1": url})
    assert page.count(f'<img src="{url}"') == 1


def test_only_pictures_are_drawn():
    pictures = {"a": "data:text/html;base64,AAAA", "b": 'data:image/png;base64,"onload="x'}
    assert "<img" not in students_html('![](a) ![](b) <img src="https://example.org/a">', pictures)


PIECES = [*"$*_`|<>\\{}[]()!#-+ \n", "\n\n", "$$", "```", "<table>", "</table>", "<td onclick=x>"]
PIECES += ["<script>", "<b>", "</b>", r"\text{", r"\begin{align}", r"\end{align}", "-|-\n", "Ж"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_stays_inert_and_keeps_its_letters(text):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *dict(attributes)])
    parser.feed(students_html(text))
    assert not {"script", "onclick", "href", "src", "style"} & set(found)
    assert shown(text).count("Ж") == text.count("Ж")


@pytest.mark.parametrize("piece", ["$$ a\n\n", "![", "*a ", "&", "> ", "a|b\n-|-\n", r"\begin{a}"])
def test_the_parser_never_gets_a_long_paragraph(piece, monkeypatch):
    """Its time grows with the square of a paragraph's length."""
    handed = []
    monkeypatch.setattr(prose.PARSER, "render", lambda text: handed.append(text) or "")
    students_html(piece * (50_000 // len(piece)))
    assert max(map(len, handed[0].split("\n\n"))) <= prose.MAX_PARAGRAPH
