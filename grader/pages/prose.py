"""Markdown for students' prose, which keeps the signs of formulas that are typed as plain text."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, escape

MAX_PARAGRAPH = 5000  # the parser's time grows faster than a paragraph does
BEFORE_EMPHASIS = re.compile(r"[\s(\[\"'“‘*_]")
AFTER_EMPHASIS = re.compile(r"[\s)\]\"'”’*_,;:!?—]|\.(?!\d)|$")
RULER = re.compile(r"[ |:]*-[ |:-]*")  # the line under a table's header
DEEP = re.compile(r"^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){9}|^[ \t]{60}", re.MULTILINE)


def suits_markdown(paragraph: str) -> bool:
    """Whether the parser would be quick with it, and keep all of it."""
    if len(paragraph) > MAX_PARAGRAPH or DEEP.search(paragraph):
        return False
    columns = 0
    for line in paragraph.split("\n"):
        cells = len(re.split(r"(?<!\\)\|", line.strip(" >").strip("|")))
        if "|" in line and RULER.fullmatch(line.lstrip(" >")):
            columns = cells
        elif columns and not columns - 10 < cells <= columns:  # further cells would be dropped
            return False
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Stars and underscores count only around whole words, and so not in `(a+b)*(c+d)*e`."""
    start, count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    run = state.src[start : state.pos]
    usual = run in ("*", "**", "***", "_")
    opens = start == 0 or BEFORE_EMPHASIS.match(state.src, start - 1)
    closes = AFTER_EMPHASIS.match(state.src, state.pos)
    for delimiter in state.delimiters[count:]:
        delimiter.open = delimiter.open and usual and bool(opens)
        delimiter.close = delimiter.close and usual and bool(closes)
    return True


def _escape(state: StateInline, silent: bool) -> bool:
    """A backslash goes only where it switches off something of Markdown's."""
    return state.src[state.pos + 1 : state.pos + 2] in set("*_$`|#<>~.+-") and escape(state, silent)


def _list_item(_renderer: Any, tokens: Any, index: int, _options: Any, _env: Any) -> str:
    """Keeps the student's own number, and a sign that may have been meant as plus or minus."""
    item = tokens[index]
    sign = {"+": ' class="plus"', "-": ' class="minus"'}.get(item.markup, "")
    return f'<li value="{int(item.info)}">' if item.info else f"<li{sign}>"


PARSER = MarkdownIt("js-default", {"breaks": True})
PARSER.disable(["link", "autolink", "image", "reference", "backticks", "fence"])
PARSER.inline.ruler.at("emphasis", _emphasis)
PARSER.inline.ruler.at("escape", _escape)
PARSER.add_render_rule("list_item_open", _list_item)
