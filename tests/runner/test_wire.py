"""Plain data crosses the pipe unchanged, and nothing else crosses it."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.runner import wire

ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
PLAIN = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=10,
)


def across(value):
    sent = wire.frame(wire.encode(value, lambda thing: "held"))
    return wire.decode(json.loads(sent[wire.HEADER :]), lambda handle: handle)


@settings(derandomize=True, database=None, deadline=None)
@given(PLAIN)
def test_plain_values_are_unchanged(value):
    assert repr(across(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        np.arange(6, dtype=np.float32).reshape(2, 3).T,
        np.zeros((0, 2), dtype=int),
        np.array([2**70, 1], dtype=object),
        np.int8(-1),
        np.True_,
        list(np.arange(30, dtype=np.int16)),
        [*np.zeros(30, np.float32), 1.0],
        np.array(["a", "bc"]),
        range(2, 9, 3),
        {1, 2},
    ],
)
def test_numpy_values_keep_their_type(value):
    assert repr(across(value)) == repr(value)


def test_other_objects_stay_behind():
    assert across([object(), len]) == ["held", "held"]


@pytest.mark.parametrize(
    "data", [{"array": ["O", [1], "AAAAAAAAAAA="]}, {"range": [0, 10**12, 1]}, {"pickle": ""}]
)
def test_unsafe_data_is_refused(data):
    with pytest.raises(ValueError, match="plain array|too many|unknown"):
        wire.decode(data, str)
