"""Work out what the solution and each known wrong answer return on the visible examples."""

import ast
import contextlib
import inspect
import io
import json
from dataclasses import asdict
from functools import partial
from typing import Any

from grader.course.assignment import Exercise, Notebook, Role
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.errors import CourseError
from helpers.checks import exercise as shipped
from helpers.checks.attempt import attempt
from helpers.checks.runaway import TooSlow
from helpers.checks.values import OTHER, plain, same, show

LONGEST = 50_000  # characters of one result; every check begins by loading them all


def lesson_names(notebook: Notebook, up_to: str = "", answer: str = "") -> dict[str, Any]:
    """Run the worked notebook but for its tests and demos, ending with `answer` for `up_to`."""
    names: dict[str, Any] = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in notebook.cells:
            last = bool(up_to) and cell.key == up_to
            if cell.role in (Role.SETUP, Role.LESSON, Role.ANSWER):
                exec(compile(answer if last else cell.source, f"<{cell.id}>", "exec"), names)
            if last:
                break
    return names


def describe(course: Course, notebook: Notebook) -> list[dict[str, Any]]:
    """What students get about each exercise that has a check. It holds no answer's code."""
    checked = [exercise for exercise in notebook.coded if _check_arguments(exercise)]
    try:
        return [asdict(_describe(course, notebook, exercise)) for exercise in checked]
    except (KeyError, TypeError, SyntaxError, ValueError) as error:
        raise CourseError(f"The known answers of {notebook.name} are faulty: {error!r}") from error


def _describe(course: Course, notebook: Notebook, exercise: Exercise) -> shipped.ExerciseCheck:
    known = known_answers(course, notebook.path, exercise.key)
    if not known.get("example"):
        raise CourseError(f"{exercise.key} has a check, but no examples in tests/answers/.")
    arguments = _check_arguments(exercise)

    def outcomes(answer: str, who: str, may_raise: bool) -> list[Any]:
        names = lesson_names(notebook, exercise.key, answer)
        answers = {name: names[name] for name in arguments}
        tried = [attempt(example["code"], answers, seconds=10) for example in known["example"]]
        errors = [one.error for one in tried if one.error is not None]
        # Any slip can raise the same error on every example, so that tells no mistake apart.
        telling = [error for error in errors if type(error).__module__.startswith("helpers")]
        untelling = len(errors) == len(tried) and not telling
        if untelling or any(not may_raise or isinstance(error, TooSlow) for error in errors):
            raise CourseError(f"{exercise.key}: {who} raises {errors[0]!r} on the examples.")
        if any(len(json.dumps(one.outcome)) > LONGEST for one in tried):
            raise CourseError(f"{exercise.key}: {who} returns too much. Use smaller examples.")
        return [_rounded(one.outcome) for one in tried]

    solved = lesson_names(notebook, exercise.key, exercise.answer.source)
    working = partial(_working, known.get("working", {}), solved, arguments)
    expected = outcomes(exercise.answer.source, "the solution", may_raise=False)
    if OTHER in json.dumps(expected):
        raise CourseError(
            f"{exercise.key}: an example gives an object whose contents a check cannot compare. "
            "End it with one of the object's attributes or results."
        )
    seen, mistakes = {"the solution": expected}, []
    for wrong in known.get("wrong", []):
        if not wrong.get("hidden"):
            returns = outcomes(wrong["code"], repr(wrong["name"]), may_raise=True)
            if twins := [name for name, other in seen.items() if same(other, returns)]:
                raise CourseError(
                    f"{exercise.key}: no example tells {wrong['name']!r} from {twins[0]}."
                )
            seen[repr(wrong["name"])] = returns
            mistakes.append(shipped.Mistake(wrong["name"], wrong["message"], returns))
    return shipped.ExerciseCheck(
        key=exercise.key,
        notebook=notebook.name,
        label=exercise.label,
        title=exercise.title,
        defines=sorted(exercise.defines),
        arguments=arguments,
        builds_on=[other.key for other in notebook.coded if other.key in exercise.builds_on],
        hints=known.get("hints", []),
        examples=[
            shipped.Example(**example, expected=value, working=working(example["code"]))
            for example, value in zip(known["example"], expected, strict=True)
        ],
        mistakes=mistakes,
    )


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
    calls = {
        tuple(ast.unparse(argument) for argument in node.args)
        for test in exercise.tests
        for node in ast.walk(ast.parse(test.released))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "helpers.check"
    }
    if len(calls) > 1 or any(call[0] != repr(exercise.key) for call in calls):
        raise CourseError(f"Each check of {exercise.key} must pass that id and the same names.")
    return list(calls.pop()[1:]) if calls else []


def _rounded(value: Any) -> Any:
    """The last digits differ between machines, and the checks do not look at them."""
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.9g}"))
