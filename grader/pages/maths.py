"""LaTeX as MathML, which a browser draws with no script or network."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 2000
# The converter knows one layout of several lines, and numbers the lines of its unstarred form.
LINES = re.compile(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray|flalign)\*?\}")
STACKED = re.compile(r"(\\(?:begin|end))\{(?:gather|gathered|multline)\*?\}")
WRAPPER = re.compile(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\(?:nonumber|notag)\b")
# These make links, load code or, being macros, can grow without bound.
UNSAFE = re.compile(r"\\(?:href|require|def|let|(?:re)?newcommand|(?:re)?newenvironment)\b")


@lru_cache(maxsize=4096)
def formula(latex: str, block: bool) -> str:
    """MathML that has its LaTeX as `alttext`, or nothing if the LaTeX cannot be drawn whole."""
    bare = re.sub(r"\\.", "", latex, flags=re.DOTALL)
    if len(latex) > MAX_FORMULA or UNSAFE.search(latex) or not _is_balanced(bare):
        return ""
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # or the rest of the line would be a comment
    known = STACKED.sub(r"\1{matrix}", LINES.sub(r"\1{align*}", WRAPPER.sub("", latex)))
    try:
        math = convert_to_element(known, display="block" if block else "inline")
        for element in math.iter():  # it writes symbols as entities
            element.text = element.text and html.unescape(element.text)
        math.set("alttext", latex)
        return tostring(math, "unicode")
    except Exception:  # the converter has an exception of its own for each kind of slip
        return ""


def _is_balanced(latex: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", latex):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            return False
    return depth == 0
