"""Edits to a condition that is a bare value, where a question about the value is needed."""

import ast
from collections.abc import Iterator

from helpers.checks.diagnosis.edits.edit import Edit
from helpers.checks.diagnosis.source import Source

# What to ask of the value, and why the value alone will not do.
QUESTIONS = {
    "{0} > 0": "Every number but 0 counts as true there, even -1. Compare it with something.",
    "len({0}) > 0": "An array does not count as false when it is empty, as a list does. "
    "`len({0}) == 0` asks whether it is empty.",
    "np.any({0})": "It holds a True or False for each item, and a single one is needed. "
    "`{0}.any()` asks whether any of them is True.",
}


def condition_edits(source: Source) -> Iterator[Edit]:
    for node in source.bare_conditions:
        code, here = ast.unparse(node), f"In `{source.line(node)}`, {source.quote(node)}"
        for question, fault in QUESTIONS.items():
            why = f"{here} stands alone as a condition. {fault.format(code)}"
            yield Edit({node: question.format(code)}, why, family=(question, code))
