"""LaTeX as MathML, which a browser draws with no script or network."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 2000
SHORT_FORMULA = 15  # symbols
# The converter knows one layout of several lines, and numbers the lines of its unstarred form.
LINES = re.compile(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray|flalign)\*?\}")
STACKED = re.compile(r"(\\(?:begin|end))\{(?:gather|gathered|multline)\*?\}")
WRAPPER = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\(?:nonumber|notag)\b")
TAG = re.compile(r"\\tag\{([^{}]*)\}")
# These make links, load code or, being macros, can grow without bound.
UNSAFE = re.compile(r"\\(?:href|require|def|let|(?:re)?newcommand|(?:re)?newenvironment)\b")


@lru_cache(maxsize=4096)
def formula(latex: str, block: bool) -> str:
    """MathML that has its LaTeX as `alttext`, or nothing if the LaTeX cannot be drawn whole."""
    bare = re.sub(r"\\.", "", latex, flags=re.DOTALL)
    if len(latex) > MAX_FORMULA or UNSAFE.search(latex) or not _is_balanced(bare):
        return ""
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # or the rest of the line would be a comment
    known = TAG.sub(r"\\quad(\1)", WRAPPER.sub("", latex))
    known = STACKED.sub(r"\1{matrix}", LINES.sub(r"\1{align*}", known))
    try:
        math = convert_to_element(known, display="block" if block else "inline")
        for element in math.iter():  # it writes symbols as entities
            element.text = element.text and html.unescape(element.text)
        pieces = [math] if block or len(math[0]) <= SHORT_FORMULA else _pieces(math)
        pieces[0].set("alttext", latex)
        return "".join(tostring(piece, "unicode") for piece in pieces)
    except Exception:  # the converter has an exception of its own for each kind of slip
        return ""


def _pieces(math: Element) -> list[Element]:
    """A browser breaks no line within a formula, so it is cut after each sign outside brackets."""
    pieces, depth, is_cut = list[Element](), 0, True
    for symbol in math[0]:
        if is_cut:
            pieces.append(Element(math.tag, math.attrib))
            row = SubElement(pieces[-1], "mrow")
        row.append(symbol)
        depth += (symbol.text in ("(", "[")) - (symbol.text in (")", "]"))
        is_cut = not depth and len(row) > 1 and symbol.text in ("=", "+", "−")
    return pieces


def _is_balanced(latex: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", latex):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            return False
    return depth == 0
