"""Explain an error: the part of the line that raised it, the values there, and what it means."""

import ast
import difflib
import inspect
import re
import sys
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from types import TracebackType
from typing import Any

import numpy as np

from helpers.checks.attempt import LIBRARIES
from helpers.checks.diagnosis.error_meanings import MEANINGS
from helpers.checks.diagnosis.source import Source, assigned, callee, read
from helpers.checks.exercise import exercises
from helpers.checks.runaway import TooSlow
from helpers.checks.values import kind, listing, plain, show
from helpers.checks.verdict import Failure


@dataclass(frozen=True)
class Site:
    """Where an error came through the student's function."""

    source: Source
    node: Any  # the expression or statement that raised it
    names: dict[str, Any]  # the variables at that moment
    inside: str  # the other function of the notebook's in which it began, if it did


def locate(error: BaseException, sources: list[Source]) -> Site | None:
    site, trace = None, error.__traceback__
    names: dict[str, Any] = {}
    while trace:
        code = trace.tb_frame.f_code
        own = [source for source in sources if _is_in(source, trace)]
        if own:
            names = {**trace.tb_frame.f_globals, **names, **trace.tb_frame.f_locals}
            site = Site(own[0], _node_at(own[0], trace), names, "")
        elif site and not site.inside and not code.co_filename.startswith(LIBRARIES):
            site = Site(site.source, site.node, site.names, callee(site.node))
        trace = trace.tb_next
    return site


def values_at(site: Site) -> str:
    """The shape or value of each variable in the part of the line that failed."""
    head = getattr(site.node, "test", None) or getattr(site.node, "iter", site.node)
    parts = [node for node in ast.walk(head) if isinstance(node, ast.Name | ast.Subscript)]
    lines: dict[str, None] = {}
    for node in sorted(parts, key=lambda node: (node.lineno, node.col_offset)):
        is_read = isinstance(node.ctx, ast.Load) or isinstance(site.node, ast.AugAssign)
        value = _value(site, node) if is_read else site
        if value is not site and not callable(value) and not isinstance(value, type(ast)):
            lines[f"{site.source.quote(node)[1:-1]} is {in_brief(value)}"] = None
    return "\n".join(islice(lines, 6))


def meaning(failure: Failure, sources: list[Source]) -> str:
    """What an error says about the line that raised it, in the course's words."""
    error = failure.tried.error
    if error is None or isinstance(error, TooSlow) or not (site := locate(error, sources)):
        return ""
    if site.inside:
        return _inside_another(site)
    if isinstance(error, NameError):
        return _unknown_name(error, site)
    if isinstance(error, KeyError) and isinstance(site.node, ast.Subscript):
        return _unknown_key(error, site)
    message = f"{type(error).__name__}: {error} [{type(site.node).__name__}]"
    subject = getattr(site.node, "func", None) or getattr(site.node, "value", None)
    subject = subject if isinstance(subject, ast.AST) else site.node
    fields = {"part": site.source.quote(site.node), "subject": site.source.quote(subject)}
    for pattern, words in MEANINGS:
        if found := re.search(pattern, message, re.DOTALL):
            return words.format(*found.groups(), **fields) + _index_origin(site)
    return ""


def _index_origin(site: Site) -> str:
    index = read(site.node.slice) if isinstance(site.node, ast.Subscript) else []
    loops = [
        loop
        for loop in site.source.loops_around(site.node)
        if isinstance(loop, ast.For) and set(index) & set(assigned(loop.target))
    ]
    is_sure = len(loops) == len(set(index)) == 1  # or another part of it may be the bad one
    return f" The index comes from {site.source.quote(loops[0])}." if is_sure else ""


def in_brief(value: Any) -> str:
    """A value as a beginner needs it when something does not fit: type and shape first."""
    if isinstance(value, np.ndarray):
        contents = {"b": "True and False", "i": "integers", "f": "floats"}.get(value.dtype.kind)
        return f"an array of {contents or value.dtype}, shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of length {len(value)}: {show(plain(value[:9]), 40)}"
    if isinstance(value, dict):
        return f"a dictionary with the keys {show(plain(list(value)), 70)}"
    simple = plain(value)
    return kind(simple) if isinstance(simple, dict) else show(simple, 40)


def _unknown_name(error: NameError, site: Site) -> str:
    name = error.name or "".join(re.findall(r"'(\w+)'", str(error))[:1])
    if name in site.source.variables:
        return (
            f"`{name}` has no value yet when this line runs: the line that sets it comes later, or "
            "is in a branch or loop that did not run on this input. Give it a starting value."
        )
    for holder in site.source.variables:
        if isinstance(site.names.get(holder), dict) and name in site.names[holder]:
            return f'`{name}` is not a variable. It is a key of `{holder}`: `{holder}["{name}"]`.'
    if name in sys.stdlib_module_names:
        return f"`{name}` has not been imported. Add `import {name}`, or use NumPy (`np`)."
    if close := difflib.get_close_matches(name, site.source.variables, 1, 0.75):
        return f"Nothing is called `{name}`. Did you mean `{close[0]}`?"
    if owners := [one for one in exercises().values() if name in one.defines]:
        return (
            f"`{name}` is from {owners[0].label} of {owners[0].notebook}. If that is this "
            "notebook, run its cell first. If not, write the step here: notebooks share no code."
        )
    if hasattr(np, name):
        return f"Python has no `{name}` of its own. NumPy's is `np.{name}`."
    arguments = listing([f"`{one}`" for one in site.source.arguments] or ["nothing"])
    return f"Nothing is called `{name}` here. Your function is given {arguments}."


def _unknown_key(error: KeyError, site: Site) -> str:
    key, said = error.args[0], f"{site.source.quote(site.node.value)} has no key {error}."
    for holder in site.source.variables:
        if isinstance(site.names.get(holder), dict) and key in site.names[holder]:
            return f"{said} That key is in `{holder}`."
    if _value(site, site.node.value) == {} or isinstance(site.node.ctx, ast.Store):
        return f"{said} An entry has to be stored before it can be read or added to."
    return f"{said} A dictionary is read by its keys, spelt exactly, and not by position."


def _inside_another(site: Site) -> str:
    function = site.names.get(site.inside)
    takes = f" It takes `{inspect.signature(function)}`." if inspect.isfunction(function) else ""
    wants = " ".join((inspect.getdoc(function) or "").split()) if takes else ""
    said = f"The error arose inside `{site.inside}`, from what this line passes to it.{takes}"
    return f"{said} Compare that with the values above." + f" Its docstring: {wants}" * bool(wants)


def _value(site: Site, node: Any) -> Any:
    """The value of a name or an indexing, or else `site`. No call is made again."""
    if any(isinstance(inner, ast.Call) for inner in ast.walk(node)):
        return site
    try:
        return eval(ast.unparse(node), dict(site.names))
    except Exception:
        return site


def _is_in(source: Source, trace: TracebackType) -> bool:
    same_cell = trace.tb_frame.f_code.co_filename == source.function.__code__.co_filename
    return same_cell and any(node.lineno == trace.tb_lineno for node in source.nodes)


def _node_at(source: Source, trace: TracebackType) -> Any:
    """Python knows the columns of the instruction that failed, as its tracebacks show."""
    place = next(islice(trace.tb_frame.f_code.co_positions(), trace.tb_lasti // 2, None))
    span = attrgetter("lineno", "end_lineno", "col_offset", "end_col_offset")
    exact = [node for node in source.nodes if span(node) == place]
    return exact[-1] if exact else next(n for n in source.nodes if n.lineno == trace.tb_lineno)
