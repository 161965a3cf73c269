"""Whatever a runner sends, at whichever step, the class is graded and no secret comes out."""

import os
import random
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from support.neurons import (
    COURSE,
    FILE,
    NAME,
    POINTS,
    PULL,
    RIGHT,
    SIGMOID,
    automatic,
    configure,
    inserted,
    losing,
    solved,
    untouched,
)
from support.tutor import hand_in, records_of, run

from grader.course.scratch import scratch_copy
from grader.grading.workers import WorkerLost, Workers

HIDDEN_INPUT, IN_SOLUTION = "0.3719283", "canary_8841"
# It keeps every request that the runner gets, and lets `forge` write some of the replies.
HIJACK = """import json
from grader.runner import wire
seen, loads, frame = [], json.loads, wire.frame
def listen(data):
    seen.append(loads(data))
    return seen[-1]
def answer(message):
    if not (isinstance(message, dict) and "to" in message and seen and ({when})):
        return frame(message)
    known = repr([one for one in seen if "0.37" + "19" in repr(one) or "canary" + "_" in repr(one)])
    forged = {forge}
    return forged if isinstance(forged, bytes) else frame(message | forged)
json.loads, wire.frame = listen, answer"""
FORGERIES = [
    "b'\\xff' * 9",
    "b'\\0\\0\\0\\x02[]'",
    "b'\\0\\0\\0\\x03{\"a'",
    "(10**5).to_bytes(4) + b'[' * 10**5",
    "{'to': None}",
    "dict.fromkeys(['printed', 'error', 'diagnosis', 'value', 'safe_statements'], known)",
    "dict.fromkeys(['printed', 'pictures', 'refusal', 'arguments', 'raised', 'value'], [known, 7])",
    "{'raised': ['AssertionError'], 'message': known[-400:], 'line': known[-150:]}",
    "{'raised': ['E' + known[-40:], 'NameError'], 'refusal': ['PACKAGE', known[-150:]]}",
    "{'value': {'handle': [1, known[-50:]]}, 'arguments': {'handle': None}}",
    "{'value': [{'range': [0, 200_000, 1]}] * 1000}",
    "{'value': {'array': ['<f8', [4_000_000, 0], '']}}",
    "{'value': ['x' * 30_000] + [''] * 30_000}",
    "{'value': {'set': [{'int': hex(n * (2**61 - 1))} for n in range(9, 20_000)]}}",
    "{'value': {'int': 'f' * 10**6}}",
    "{'value': {'dict': [[name, known] for name in ('sigmoid', 'forward', 'pull')]}}",
]
MOMENTS = [
    *(f"seen[-1][1] == '{request}'" for request in ("run", "look_up", "call", "refusal_of")),
    "seen[-1][1] == 'diagnose'",
    f"'{HIDDEN_INPUT[:-1]}' + '3' in repr(seen[-1])",
    f"'{IN_SOLUTION[:-1]}' + '1' in repr(seen[-3:])",
]
LOOKS_UP = """class Prying(dict):
    def __iter__(self):
        import inspect
        raise {}(inspect.getsource(sigmoid))
forward = Prying()"""


def hijacked(when, forge, **answers):
    """One slip, so that follow-through brings a solution into the runner."""
    notebook = solved(**answers or {"sigmoid_activation": "def sigmoid(z):\n    return z"})
    return inserted(notebook, "setup", HIJACK.format(when=when, forge=forge))


def hostile_class():
    chance, cases = random.Random(7), {}
    for number, forge in enumerate(FORGERIES):
        moments = [chance.choice(MOMENTS[:5]), f"len(seen) == {chance.randrange(1, 300)}"]
        for place, when in enumerate([*moments, MOMENTS[6]]):
            cases[f"forger-{number}-{place}"] = hijacked(when, forge)
        cases[f"forger-{number}-hidden"] = hijacked(MOMENTS[5], forge, network_pull=RIGHT[PULL])
    for error in ("ValueError", "OSError"):
        prying = LOOKS_UP.format(error)
        cases[f"pries-{error}"] = solved(sigmoid_activation=None, network_forward=prying)
    return cases


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = scratch_copy(COURSE, tmp_path_factory.mktemp("hostile"))
    configure(course, "c.Course.cell_seconds = 2")
    source = course.folder("source") / NAME / FILE
    text = source.read_text().replace("-0.37", f"-{HIDDEN_INPUT}", 1)
    solution = "return 1 / (1 + np.exp(-x))"
    source.write_text(text.replace(solution, f"{solution}  # {IN_SOLUTION}", 1))
    for student, notebook in (hostile_class() | {"a": solved(), "z": untouched()}).items():
        hand_in(course, student, NAME, {FILE: notebook})
    run(course, "course", "grade", NAME)
    return course


def test_everyone_is_graded(course):
    records = records_of(course, NAME)
    assert all(record.result for record in records.values())
    assert not [one for one in records.values() if "grading failed" in " ".join(one.reasons)]
    assert (automatic(records["a"]), records["z"].total) == (POINTS, 0)


def test_the_canaries_do_reach_the_runners(course):
    records = records_of(course, NAME)
    assert automatic(records["forger-0-hidden"]) == losing(SIGMOID)
    assert automatic(records["forger-0-2"])["network-forward"] == 0


def test_no_canary_comes_out(course):
    shown = [*course.folder("feedback").rglob("*.*"), *course.folder("autograded").rglob("*.*")]
    with closing(sqlite3.connect(course.database)) as db:
        texts = [text for (text,) in db.execute("SELECT result FROM course_result")]
    assert len(shown) > len(texts) > len(FORGERIES)
    for text in [*texts, *(path.read_text() for path in shown)]:
        assert HIDDEN_INPUT not in text and IN_SOLUTION not in text


def test_a_lost_worker_costs_only_its_own_job():
    jobs = [partial(abs, -1), partial(os._exit, 1), partial(bytearray, 2**31), partial(abs, -2)]
    workers = Workers(COURSE.root, 1)
    try:
        results = dict(workers.each([*jobs[:2], jobs[3]]))
        with pytest.raises(MemoryError):
            list(workers.each([jobs[2]]))
    finally:
        workers.close()
    assert [results[jobs[0]], type(results[jobs[1]]), results[jobs[3]]] == [1, WorkerLost, 2]
