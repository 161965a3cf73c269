"""Put in words how one value differs from the expected one."""

from itertools import product
from typing import Any

from helpers.checks.values import in_order, kind, leaves, listing, same, shape, show

NUMBER_TYPES = {bool: "True or False", int: "whole numbers (int)", float: "floats"}
OTHER_NUMBERS = ("a Fraction object", "a Decimal object", "a Float object")  # the last is SymPy's


def difference(expected: Any, actual: Any, place: str = "") -> str:
    """The first way in which two values that are not the same differ: type, shape, then content."""
    what = f"result{place}" if place else "the result"
    if kind(expected) != kind(actual):
        cure = " float() would make it one." * (kind(actual) in OTHER_NUMBERS)
        return f"{what} should be {kind(expected)}, but it is {kind(actual)}.{cure}"
    if kind(expected) in ("a DataFrame", "a Series"):
        return _between_pandas_tables(expected, actual, what)
    if isinstance(expected, dict):
        return _between_dictionaries(expected, actual, place)
    if isinstance(expected, list):
        return _in_layout(expected, actual, what) or _in_an_item(expected, actual, place)
    if isinstance(expected, int) and isinstance(actual, float) and abs(expected) >= 2**53:
        return f"{what} is not the expected one: it is a float, and only an int is exact."
    if show(expected) == show(actual):  # too long to show whole
        return f"{what} is not the expected one."
    return f"{what} should be {show(expected)}, but it is {show(actual)}."


def type_difference(expected: Any, actual: Any) -> str:
    """For equal values: whether one has, say, 1.0 where the other has True."""
    for wanted, got in zip(leaves(expected), leaves(actual), strict=True):
        if type(wanted) in (bool, int) and type(got) is not type(wanted):
            return (
                f"the values are right, but they should be {NUMBER_TYPES[type(wanted)]}, "
                f"and yours are {NUMBER_TYPES[type(got)]}."
            )
    return ""


def _between_dictionaries(expected: dict[str, Any], actual: dict[str, Any], place: str) -> str:
    missing = [key for key in expected if key not in actual]
    extra = [key for key in actual if key not in expected][:10]
    if missing:
        instead = f" It has {listing(extra)} instead." if extra else ""
        return f"the dictionary lacks {listing(missing)}.{instead}"
    if extra:
        return f"the dictionary should not hold {listing(extra)}."
    right = [key for key in expected if same(expected[key], actual[key])]
    wrong = [key for key in expected if key not in right]
    if not wrong:
        return "the result is an object whose contents cannot be compared."
    if all(value is True for value in expected.values()):
        claims = listing([f'"{claim}"' for claim in wrong])
        return f"your code runs, but the check for {claims} fails."
    first = expected[wrong[0]], actual[wrong[0]]
    if kind(first[0]) != kind(first[1]) or isinstance(first[0], list) and len(wrong) == 1:
        return difference(*first, f"{place}[{wrong[0]!r}]")
    return f"{_are(right)} right; {_are(wrong)} not." if right else f"{_are(wrong)} not right."


def _between_pandas_tables(expected: dict[str, Any], actual: dict[str, Any], what: str) -> str:
    for part in ("columns", "index"):
        if not same(wanted := expected.get(part), got := actual.get(part)):
            return f"{what} should have the {part} {show(wanted)}, but has {show(got)}."
    cells = list(product(expected["index"], expected.get("columns", [None])))
    items = zip(cells, _flat(expected), _flat(actual), strict=True)
    for (row, column), wanted, got in items:
        if not same(wanted, got):
            place = f"row {show(row)}" + f", column {show(column)}" * ("columns" in expected)
            return f"in {place}, {what} should have {show(wanted)}, but has {show(got)}."
    return f"{what} is not the expected one."


def _flat(table: dict[str, Any]) -> list[Any]:
    rows = table["values"]
    return [item for row in rows for item in row] if "columns" in table else list(rows)


def _in_layout(expected: list[Any], actual: list[Any], what: str) -> str:
    """A difference in length, shape or order, if there is one."""
    if len(expected) == len(actual) and (
        shape(expected) == shape(actual) or not _is_table(expected)
    ):
        how = _rearranged(expected, actual)
        return f"{what} has the right values, but {how}." if how else ""
    if len(shape(expected)) == len(shape(actual)) == 1:
        sizes = f"length {len(expected)}, but has length {len(actual)}"
    else:
        sizes = f"shape {shape(expected)}, but has shape {shape(actual)}"
    return f"{what} should have {sizes}. {_missing_or_extra(expected, actual)}".strip()


def _in_an_item(expected: list[Any], actual: list[Any], place: str) -> str:
    wrong = [i for i in range(len(expected)) if not same(expected[i], actual[i])]
    said = difference(expected[wrong[0]], actual[wrong[0]], f"{place}[{wrong[0]}]")
    if place or len(expected) < 3:
        return said
    units = "rows" if _is_table(expected) else "items"
    return f"{said} Of the {len(expected)} {units}, {len(wrong)} differ{'s' * (len(wrong) == 1)}."


def _rearranged(expected: list[Any], actual: list[Any]) -> str:
    if not _is_varied(expected):
        return ""
    if _is_transposed(expected, actual):
        return "its rows and columns have changed places"
    if same(expected, actual[::-1]):
        return "in reverse order"
    if len(shape(actual)) == 2 and same(expected, [row[::-1] for row in actual]):
        return "its columns are in reverse order"
    return "in another order" if same(in_order(expected), in_order(actual)) else ""


def _missing_or_extra(expected: list[Any], actual: list[Any]) -> str:
    if not actual:
        return "It is empty."
    if _is_transposed(expected, actual):
        return "Its rows and columns have changed places."
    distinct = list({show(item): item for item in actual[:2000]}.values())
    findings = {
        "The values in it are the right ones.": (list(leaves(expected)), list(leaves(actual))),
        "It is right as far as it goes, but stops early.": (expected[: len(actual)], actual),
        "Its beginning is missing.": (expected[-len(actual) :], actual),
        "It starts right, but goes on too long.": (expected, actual[: len(expected)]),
        "It has too much at its beginning.": (expected, actual[-len(expected) :]),
        "It has the right items, but some are repeated.": (expected, distinct),
    }
    found = (words for words, pair in findings.items() if same(*pair))
    return next(found, "") if _is_varied(expected) else ""


def _is_varied(items: list[Any]) -> bool:
    """A list of a few labels matches another one, in part or in some order, by mere chance."""
    return len(set(map(show, items)) - {"0", "1", "-1", "True", "False"}) > 1


def _is_transposed(expected: list[Any], actual: list[Any]) -> bool:
    return len(shape(actual)) == 2 and same(expected, [list(c) for c in zip(*actual, strict=True)])


def _is_table(value: list[Any]) -> bool:
    return len(shape(value)) > 1


def _are(names: list[str]) -> str:
    return listing(names) + (" is" if len(names) == 1 else " are")
