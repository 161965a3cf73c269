"""Which values a check takes as the same, and how it words a difference."""

import json

import numpy as np
import pandas as pd
import pytest
import torch

from helpers.checks.differences import difference
from helpers.checks.values import plain, same

TABLE = pd.DataFrame(
    {"size": [1.5, None], "kind": ["oak", None], "seen": pd.to_datetime(["2024-03-01", None])}
)


@pytest.mark.parametrize(
    ("expected", "actual", "words"),
    [
        ([[1, 2], [3, 4]], [1, 2, 3, 4], "shape (2, 2), but has shape (4,)"),
        ([1, 2], [1], "length 2, but has length 1"),
        ({"a": 1, "b": 2, "c": 3}, {"a": 0, "b": 0, "c": 3}, "c is right; a and b are not"),
        ({"a": 1, "b": 2}, {"a": 1}, "lacks b"),
        ([1], (n for n in [1]), "but it is a generator object"),
        (2**100, 2.0**100, "not the expected one"),
        (0.5, 10**400, "it is a number of over 300 digits"),
        ([[1, 2, 3], [4, 5, 6]], [[1, 4], [2, 5], [3, 6]], "rows and columns have changed places"),
        ([2, 4, 6], [6, 4, 2], "in reverse order"),
        ([2, 4, 6], [4, 2, 6], "in another order"),
        ([2, 4, 6], [2, 4], "stops early"),
        ([2, 4, 6], [2, 2, 4, 6, 6], "some are repeated"),
        ([0, 1], [1, 0], "result[0] should be 0, but it is 1"),
        ([[0.5, 2.0], 1], [[0.5, 3.0], 1], "result[0][1] should be 2.0, but it is 3.0"),
        ({"a": 1}, np.array({"a": 1}), "should be a dictionary, but it is a np.array object"),
        (
            plain(TABLE),
            TABLE.assign(size=[2.5, None]),
            "row 0, column 'size', the result should have 1.5",
        ),
        (
            plain(TABLE),
            TABLE.rename(columns={"size": "mass"}),
            "should have the columns ['size', 'kind'",
        ),
        (plain(TABLE), TABLE.set_axis([5, 6]), "should have the index [0, 1], but has [5, 6]"),
        (plain(TABLE), TABLE["size"], "should be a DataFrame, but it is a Series"),
        (plain(TABLE["size"]), pd.Series([1.5, 0.0]), "row 1, the result should have None"),
        ([1.0, 2.0], torch.nn.Parameter(torch.ones(2)), "result[1] should be 2.0"),
        (plain({1, 2}), {1, 3}, "should be 2, but it is 3"),
        (plain(object()), object(), "cannot be compared"),
    ],
)
def test_differences_in_words(expected, actual, words):
    assert not same(expected, plain(actual))
    assert words in difference(expected, plain(actual))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (TABLE, TABLE.assign(size=np.float32([1.5, np.nan]))),
        (pd.Series([1, None], dtype="Int64"), pd.Series([1.0, np.nan])),
        (np.eye(2), torch.eye(2, requires_grad=True)),
        ({"b", "a"}, frozenset("ab")),
        (["a"], {"a": 1}.keys()),
    ],
)
def test_equal_contents_are_the_same_once_stored(one, other):
    assert same(json.loads(json.dumps(plain(one))), plain(other))
