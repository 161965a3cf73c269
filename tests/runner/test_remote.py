"""A test sees the same through the pipe as it would in the student's notebook."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support.neurons import COURSE, LESSONS

from grader.course.names import names_in
from grader.course.sources import select
from grader.runner import remote, sandbox, wire
from grader.runner.launcher import launch
from grader.runner.session import Session
from grader.runner.tensors import uses_torch
from grader.runner.watch import Stopped

STUDENTS = """
import pandas as pd, torch
from torch import nn
def echo(value): return value
def twice(f, x): return f(f(x))
def spoil(table): table.drop(columns="a", inplace=True)
def double(x): x *= 2
def make(): return nn.Sequential(nn.Linear(2, 3), nn.ReLU(), nn.Linear(3, 1))
def loss(w): return (w**2).sum()
def slope(f, x):
    x = torch.tensor(x, requires_grad=True)
    return torch.autograd.grad(f(x), x)[0]
def step(model, optimiser, cost, X):
    cost(model(X), torch.ones(len(X), 1)).backward()
    optimiser.step()
def forever(f):
    while True: f(1)
def caught(f):
    try: f()
    except Exception as error: return type(error).__name__, str(error)
def weights(): return torch.ones(2, requires_grad=True)
"""
NAMES = names_in(STUDENTS).binds - {"pd", "torch", "nn"}
OPENING = "import numpy as np, pandas as pd, torch\nfrom torch import nn\ntorch.manual_seed(0)\n"
USES = [
    "seen = []; r = twice(lambda x: seen.append(x) or x + 1, 1), seen, twice(np.sqrt, 16.0)",
    "seen = []; twice(seen.append, 1); r = seen, twice(lambda x: twice(abs, x) - 5, 1)",
    "t = pd.DataFrame({'a': [1], 'b': [2]}); spoil(t); r = t",
    "x = torch.ones(2, dtype=torch.float64); double(x); r = x, echo(x.bfloat16()), echo(x[0] > 1)",
    "m = make(); r = len(m), m[0].in_features, [type(one).__name__ for one in m], len(m[:2])",
    "m = make(); r = isinstance(m, nn.Module), [isinstance(one, nn.ReLU) for one in m]",
    "m = make(); r = m.state_dict()['0.weight'], list(m.named_parameters()), next(m.parameters())",
    "m = make(); m(torch.ones(4, 2)).sum().backward(); r = [p.grad for p in m.parameters()]",
    "m = make(); [p.data.fill_(1) for p in m.parameters()]; r = m(torch.ones(2)).tolist()",
    "m = make()\nwith torch.no_grad(): r = m(torch.ones(2))",
    "a = make(); torch.manual_seed(0); r = torch.equal(a[0].weight, make()[0].weight)",
    "w = torch.tensor([1.0, 2.0], requires_grad=True); loss(w).backward(); r = w.grad, weights()",
    "r = slope(lambda x: x**3, 2.0), slope(torch.sin, 0.0)",
    "m = nn.Linear(2, 1); o = torch.optim.SGD(m.parameters(), 0.1)\n"
    "step(m, o, nn.MSELoss(), torch.ones(3, 2)); r = m.weight",
    "m = make(); o = torch.optim.SGD(m.parameters(), 0.1)\n"
    "step(m, o, nn.functional.mse_loss, torch.ones(3, 2)); r = m[2].bias",
]
DAYS = pd.date_range("2020-03-28", periods=3)
TABLE = pd.DataFrame(
    {
        "float": np.array([1, np.nan, 3], dtype=np.float32),
        "text": ["a", None, "c"],
        "objects": [(1, 2), None, pd.Timestamp("2020-01-01")],
        "nullable": pd.array([1, None, 3], dtype="Int8"),
        "string": pd.array(["a", None, "c"], dtype="string"),
        "category": pd.Categorical(["x", None, "y"], ["y", "x", "z"], ordered=True),
        "bins": pd.cut([1, 5, 9], 2),
        "day": [DAYS[0], pd.NaT, DAYS[2]],
        "date": DAYS.date,
        "zoned": DAYS.tz_localize("Europe/Berlin"),
        "utc": DAYS.tz_localize("UTC"),
        "span": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
    }
)


@pytest.fixture(scope="module")
def session():
    (book,) = select(COURSE, ["three_neurons"])
    cells = tuple(replace(cell, source="import pandas, torch._dynamo") for cell in book.cells)
    with (
        launch(COURSE, [replace(book, cells=cells)], not sandbox.missing()) as launcher,
        closing(Session(launcher, launcher.limits, {}, [])) as session,
    ):
        assert not session.run(STUDENTS).error
        yield session


def students(session, tensors=True):
    return remote.Link(session.link().connection, tensors).look_up(NAMES)


def across(value):
    return wire.decode(json.loads(wire.frame(wire.encode(value, repr))[wire.HEADER :]), str)


@pytest.mark.parametrize("code", USES)
def test_a_use_gives_what_it_gives_in_the_notebook(session, code):
    exec(STUDENTS + OPENING + code, local := {})
    exec(OPENING + code, piped := students(session))
    assert repr(piped["r"]) == repr(local["r"])


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE[:0],
        TABLE[[]],
        TABLE.set_index(DAYS),
        TABLE.set_index(["text", "category"]),
        TABLE.set_index("bins").iloc[:, [0, 0]],
        TABLE.groupby("text").agg({"float": ["min", "max"]}),
    ],
)
def test_tables_keep_their_labels_and_types(table):
    pd.testing.assert_frame_equal(across(table), table, check_index_type=True)
    for _, column in table.items():
        pd.testing.assert_series_equal(across(column), column)
        assert repr(across(list(column))) == repr(list(column))


@pytest.mark.parametrize(
    "parts",
    [
        ["range", 0, 10**9, 1, None],
        ["series", pd.RangeIndex(10**5), np.array(["x"]), None],
        ["frame", pd.RangeIndex(0), pd.RangeIndex(10**5), [np.zeros(0)] * 10**5],
        ["times", DAYS.to_numpy(), "dateutil/nowhere"],
        ["nullable", np.array([1]), "Sparse[int]"],
    ],
)
def test_a_made_up_table_is_refused(parts):
    with pytest.raises((ValueError, KeyError), match="too many|not a column|No time zone|unknown"):
        wire.decode(json.loads(json.dumps({"pandas": wire.encode(parts, repr)})), str)


def test_without_torch_in_the_notebook_a_tensor_is_an_array(session):
    assert not any(map(uses_torch, select(COURSE, LESSONS)))
    assert repr(students(session, tensors=False)["weights"]()) == repr(np.ones(2, np.float32))


def test_a_passed_function_tells_only_the_kind_of_its_error(session):
    kind, message = students(session)["caught"](lambda: {}["secret"])
    assert kind == "KeyError" and "secret" not in message


def test_a_passed_function_cannot_be_called_without_end(session, monkeypatch):
    monkeypatch.setattr(remote, "MOST_CALLS", 50)
    calls = []
    with pytest.raises(Stopped, match="too many times"):
        students(session)["forever"](calls.append)
    session.runner_lost()
    assert len(calls) == 50
