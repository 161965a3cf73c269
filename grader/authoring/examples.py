"""Work out what the solution and each known wrong answer return on the visible examples."""

import ast
import contextlib
import inspect
import io
import json
import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any
from unittest import mock

from grader.authoring.side_files import folder_with_side_files
from grader.course.assignment import Exercise, Notebook, Role
from grader.course.known_answers import known_answers
from grader.course.names import MAGIC
from grader.course.settings import Course
from grader.errors import CourseError
from helpers.checks import exercise as shipped
from helpers.checks.attempt import attempt
from helpers.checks.runaway import TooSlow
from helpers.checks.values import OTHER, kind, plain, same, show

LONGEST = 50_000  # characters of one result; every check begins by loading them all
Known = dict[str, Any]


class CellFailed(Exception):
    """Its cause is the cell's error."""


def lesson_names(notebook: Notebook, up_to: str = "", answer: str = "") -> dict[str, Any]:
    """Run the worked notebook but for its tests and demos, ending with `answer` for `up_to`."""
    names: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        for number, cell in enumerate(notebook.cells, start=1):
            last = bool(up_to) and cell.key == up_to
            if cell.role in (Role.SETUP, Role.LESSON, Role.ANSWER):
                try:
                    exec(_without_magics(answer if last else cell.source, f"<{cell.id}>"), names)
                except Exception as error:
                    raise CellFailed(f"cell {number} raises {error!r}") from error
            if last:
                break
    return names


def describe(course: Course, notebook: Notebook) -> tuple[list[Known], dict[str, Exception]]:
    """What students get about each exercise that has a check, and the faults, by exercise.

    It holds no answer's code, and no variable's value.
    """
    described, faults = [], dict[str, Exception]()
    with _as_in_a_kernel(course, notebook):
        for exercise in notebook.coded:
            try:
                if arguments := _check_arguments(exercise):
                    known = known_answers(course, notebook.path, exercise.key)
                    described.append(asdict(_describe(notebook, exercise, arguments, known)))
            except (CourseError, CellFailed) as fault:
                faults[exercise.key] = fault
            except Exception as error:  # such as an example that is not Python
                faults[exercise.key] = CourseError(f"its known answers are faulty: {error!r}")
    return described, faults


def _describe(
    notebook: Notebook, exercise: Exercise, arguments: list[str], known: Known
) -> shipped.ExerciseCheck:
    solved = lesson_names(notebook, exercise.key, exercise.answer.source)
    if absent := [name for name in arguments if name not in solved]:
        raise CourseError(f"its check is given {absent[0]}, which is no name of the notebook's.")
    values = {name: plain(solved[name]) for name in arguments}
    values = {name: value for name, value in values.items() if OTHER not in json.dumps(value)}
    examples = [shipped.Example(**example) for example in known.get("example", [])]
    if not examples and len(values) < len(arguments):
        raise CourseError("it has a check, but no examples in tests/answers/.")
    expected = _outcomes(solved, arguments, examples, "the solution", may_raise=False)
    if OTHER in json.dumps(expected):
        raise CourseError(
            "an example gives an object whose contents a check cannot compare. "
            "End it with one of the object's attributes or results."
        )
    _require_secret(exercise, values, expected)
    steps = known.get("working", {})
    check = shipped.ExerciseCheck(
        key=exercise.key,
        notebook=notebook.name,
        label=exercise.label,
        title=exercise.title,
        defines=sorted(exercise.defines),
        arguments=arguments,
        builds_on=[other.key for other in notebook.coded if other.key in exercise.builds_on],
        hints=known.get("hints", []),
        examples=[
            replace(one, expected=value, working=_working(steps, solved, arguments, one.code))
            for one, value in zip(examples, expected, strict=True)
        ],
        mistakes=[],
        variables={name: kind(value) for name, value in values.items()},
        options=_options(known.get("options", []), list(values.values())),
    )
    # A list of a variable's wrong values would narrow down the right one.
    return check if values else replace(check, mistakes=_mistakes(notebook, check, known))


def _outcomes(
    names: Known, arguments: list[str], examples: list[shipped.Example], who: str, may_raise: bool
) -> list[Any]:
    answers = {name: names[name] for name in arguments}
    tried = [attempt(example.code, answers, seconds=10) for example in examples]
    errors = [one.error for one in tried if one.error is not None]
    # Any slip can raise the same error on every example, so that tells no mistake apart.
    telling = [error for error in errors if type(error).__module__.startswith("helpers")]
    untelling = errors and len(errors) == len(tried) and not telling
    if untelling or any(not may_raise or isinstance(error, TooSlow) for error in errors):
        raise CourseError(f"with {who}, an example raises {errors[0]!r}.")
    if any(len(json.dumps(one.outcome)) > LONGEST for one in tried):
        raise CourseError(f"{who} returns too much. Use smaller examples.")
    return [_rounded(one.outcome) for one in tried]


def _mistakes(
    notebook: Notebook, check: shipped.ExerciseCheck, known: Known
) -> list[shipped.Mistake]:
    seen = {"the solution": [example.expected for example in check.examples]}
    mistakes, faults = [], []
    for wrong in (one for one in known.get("wrong", []) if not one.get("hidden")):
        who = repr(wrong["name"])
        if "message" not in wrong:
            faults.append(f"{who} needs a message for the student.")
            continue
        try:
            names = lesson_names(notebook, check.key, wrong["code"])
            returns = _outcomes(names, check.arguments, check.examples, who, may_raise=True)
        except (CourseError, CellFailed) as fault:
            faults.append(f"with {who}, {fault}." if type(fault) is CellFailed else str(fault))
            continue
        if twins := [name for name, other in seen.items() if same(other, returns)]:
            faults.append(f"no example tells {who} from {twins[0]}.")
        seen[who] = returns
        mistakes.append(shipped.Mistake(wrong["name"], wrong["message"], returns))
    if faults:
        raise CourseError(" Also, ".join(faults))
    return mistakes


def _require_secret(exercise: Exercise, values: Known, expected: list[Any]) -> None:
    if values and not all(test.secret_lines for test in exercise.tests):
        raise CourseError("its answer is a variable, so each of its tests needs a hidden part.")
    for name, value in values.items():
        if any(same(shown, value) for shown in expected):
            raise CourseError(f"an example would show students the value of {name}. Remove it.")


def _options(options: list[Any], values: list[Any]) -> list[Any]:
    if not options:
        return [True, False] if [type(value) for value in values] == [bool] else []
    if len(values) != 1:
        raise CourseError("it has options, so its check must be given one variable.")
    if values[0] not in options:
        raise CourseError(f"the solution, {show(values[0])}, is not among its options.")
    return options


def _working(
    steps: dict[str, str], names: dict[str, Any], arguments: list[str], code: str
) -> dict[str, str]:
    """The value of each of the author's `steps`, if it is the same for all an example's calls."""
    calls = attempt(code, {name: names[name] for name in arguments}).calls if steps else []
    values: dict[str, set[str]] = {what: set() for what in steps}
    for call in calls:
        given = inspect.signature(names[call.name]).bind(*call.args, **call.kwargs)
        given.apply_defaults()
        for what, step in steps.items():
            values[what].add(show(plain(eval(step, names | given.arguments)), 160))
    return {what: shown.pop() for what, shown in values.items() if len(shown) == 1}


def _check_arguments(exercise: Exercise) -> list[str]:
    try:
        trees = [ast.parse(test.released) for test in exercise.tests]
    except SyntaxError as error:
        raise CourseError(f"its test is not plain Python: {error}.") from error
    calls = {
        tuple(ast.unparse(argument) for argument in node.args)
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "helpers.check"
    }
    if len(calls) > 1 or any(len(call) < 2 or call[0] != repr(exercise.key) for call in calls):
        raise CourseError("each of its checks must be given that id, and then the same names.")
    return list(calls.pop()[1:]) if calls else []


@contextlib.contextmanager
def _as_in_a_kernel(course: Course, notebook: Notebook) -> Iterator[None]:
    """Among the side files, and without the warnings and windows that answers may bring up."""
    with (
        folder_with_side_files(course, notebook) as folder,
        contextlib.chdir(folder),
        mock.patch.object(sys, "path", [folder, *sys.path]),
        mock.patch.dict(os.environ, MPLBACKEND="agg"),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
    for name, module in list(sys.modules.items()):  # another assignment may use the same name
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(folder):
            del sys.modules[name]


def _without_magics(source: str, file: str) -> Any:
    try:
        return compile(source, file, "exec")
    except SyntaxError:
        return compile(MAGIC.sub(r"\g<1>0", source), file, "exec")


def _rounded(value: Any) -> Any:
    """The last digits differ between machines, and the checks do not look at them."""
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.9g}"))
