"""A submission full of script, and a probe for script that could run."""

import base64
import io

from PIL import Image

from grader.authoring.samples import filled_in

SCRIPT = "window.ran=1"
TAGS = (
    f"</textarea></pre></title>'\"><script>{SCRIPT}</script><img src=x onerror={SCRIPT}>"
    f"<svg onload={SCRIPT}></svg><iframe srcdoc='<script>top.{SCRIPT}</script>'></iframe>"
)
# What would run on a click or a hover, or in a page that had no content security policy.
LIVE = """return [...document.querySelectorAll("*")].filter(element =>
    element.tagName == "SCRIPT" && element.text.includes(arguments[0]) ||
    [...element.attributes].some(({name, value}) =>
        /^(on|href|src|xlink)/.test(name) && value.includes(arguments[0]))
).map(element => element.outerHTML)"""


def hostile(course, book):
    """A notebook with script in every place that a student can write to."""
    png = io.BytesIO()
    Image.new("RGB", (8, 8)).save(png, "PNG")
    picture = base64.b64encode(png.getvalue()).decode()
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{SCRIPT}"/>'
    prose = "\n\n".join(
        [
            TAGS,
            f"[link](javascript:{SCRIPT}) <javascript:{SCRIPT}> ![{TAGS}](attachment:a.png)",
            f"![b](attachment:b.svg) ![c](attachment:c.png) ![d](javascript:{SCRIPT})",
            rf"${TAGS}$ $$\text{{{TAGS}}}$$ $\href{{javascript:{SCRIPT}}}{{x}}$",
            rf"\begin{{equation}}{TAGS}\end{{equation}} \({TAGS}\)",
            f"```{TAGS}\n{TAGS}\n```",
        ]
    )
    answers = {one.key: prose for one in book.exercises if one.written}
    answers["sigmoid-activation"] = f"print({TAGS!r})\ndef sigmoid(x):\n    return {TAGS!r}"
    answers["network-parameters"] = f"def initial_parameters(seed):\n    raise OSError({TAGS!r})"
    document = filled_in(course, book, answers)
    for kind, source in (("markdown", prose), ("raw", TAGS), ("code", f"# {TAGS}")):
        document["cells"].append({"cell_type": kind, "id": TAGS, "metadata": {}, "source": source})
    forms = [
        {"text/html": TAGS, "text/plain": TAGS},
        {"application/javascript": SCRIPT},
        {"image/svg+xml": svg},
        {"text/markdown": TAGS, "text/latex": TAGS},
        {"image/png": f'"{TAGS}'},
        {"image/png": picture},
    ]
    sizes = {"image/png": {"width": TAGS}, "filenames": {"image/png": TAGS}}
    outputs = [{"output_type": "display_data", "data": one, "metadata": sizes} for one in forms]
    outputs.append({"output_type": "stream", "name": "stdout", "text": TAGS})
    outputs.append({"output_type": "error", "ename": TAGS, "evalue": TAGS, "traceback": [TAGS]})
    for cell in document["cells"]:
        cell["metadata"]["tags"] = [TAGS]
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs
        else:
            cell["attachments"] = {
                "a.png": {"image/png": picture},
                "b.svg": {"image/svg+xml": base64.b64encode(svg.encode()).decode()},
                "c.png": {"image/png": f'"{TAGS}'},
            }
    document["metadata"] |= {"title": TAGS, "language_info": {"name": TAGS}, "widgets": {TAGS: {}}}
    return document
