"""Sphinx's settings. It runs on a copy of this folder, beside the pages in docs/."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes  # type: ignore[import-untyped]

from grader.pages.markdown import authors_html

_settings = json.loads(Path("../docs/settings.json").read_bytes())

project = html_title = _settings["title"]
extensions = ["myst_nb"]
include_patterns = ["*.md", *_settings["lessons"]]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath", "amsmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
myst_update_mathjax = False
suppress_warnings = ["myst.header", "misc.highlighting_failure"]
smartquotes = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "home_page_in_toc": True,
    "footer_content_items": [],
    "navbar_persistent": [],  # the sidebar has the search box
}
html_context = {"default_mode": "light"}  # the figures are drawn on white
html_math_renderer = "mathml"
html_static_path = ["site.css", "site.js", "animations.js", "plotly.min.js"]
html_css_files = ["site.css"]
html_js_files = [("site.js", {"defer": "defer"})]
html_copy_source = html_use_index = html_show_copyright = False


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("doctree-read", _find_pictures, priority=400)
    app.connect("html-page-context", _add_to_page)


def _write_maths(writer: Any, node: Any) -> None:
    """MathML needs no script, and so no network."""
    dollars = "$$" if isinstance(node, nodes.math_block) else "$"
    html = authors_html(dollars + " ".join(node.astext().split()) + dollars)
    writer.body.append(str(html).strip().removeprefix("<p>").removesuffix("</p>"))
    raise nodes.SkipNode


def _find_pictures(_app: Any, tree: Any) -> None:
    """Sphinx takes a picture's address for a file name, in which %20 is no space."""
    for picture in tree.findall(nodes.image):
        if ":" not in picture["uri"]:
            picture["uri"] = unquote(picture["uri"])


def _add_to_page(app: Any, _name: str, _template: str, context: Any, _tree: Any) -> None:
    # Without an icon, browsers ask the server's root for one, and log an error.
    context["metatags"] = context.get("metatags", "") + '<link rel="icon" href="data:,">'
    # Search results show a page's bare text, in which a term would run into its meaning.
    context["body"] = context.get("body", "").replace("</dt>", "</dt> ")
    if 'class="animation"' in context["body"]:
        for script in ("plotly.min.js", "animations.js"):
            app.add_js_file(script, loading_method="defer")
