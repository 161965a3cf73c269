"""The verdict on an answer, with the best account of its fault that the steps here can give."""

import time
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from helpers.checks.attempt import ChangedArgument, NoReturn
from helpers.checks.diagnosis import elsewhere, errors, passes, reading
from helpers.checks.diagnosis.oddities import oddities
from helpers.checks.diagnosis.patterns import pattern
from helpers.checks.diagnosis.repair import repair
from helpers.checks.diagnosis.source import Source, sources
from helpers.checks.exercise import ExerciseCheck, Mistake, find
from helpers.checks.mistakes import PERHAPS, is_telling, recognise, resembling
from helpers.checks.runaway import TooSlow
from helpers.checks.verdict import (
    NOT_ATTEMPTED,
    RIGHT,
    Failure,
    State,
    Verdict,
    describe,
    first_failure,
)

SECONDS = 4.0  # for one example; a right answer needs a small fraction of this
SEARCH_SECONDS = 0.2  # of computing, for finding the cause
RERUN_SECONDS = 0.25  # for an example that is run only to learn more


def diagnosis(key: str, namespace: Mapping[str, Any], part: str = "") -> str:
    """What the check would say of the answer among a notebook's variables, or "" if it is right."""
    exercise = find(key)
    if missing := [name for name in exercise.arguments if name not in namespace]:
        return f"{missing[0]} is not defined when your notebook is run."
    verdict = diagnose(exercise, {name: namespace[name] for name in exercise.arguments}, part)
    return "" if verdict.state is State.RIGHT else verdict.text()


def diagnose(
    exercise: ExerciseCheck, answers: Mapping[str, Any], part: str = "", seconds: float = SECONDS
) -> Verdict:
    """Right exactly when `assess` says so. Otherwise it also reads and runs the student's code."""
    failure = first_failure(exercise.examples_of(part), answers, seconds)
    if failure is None:
        return RIGHT
    deadline = time.thread_time() + SEARCH_SECONDS - min(failure.tried.seconds, SEARCH_SECONDS / 2)
    with warnings.catch_warnings(action="ignore"):
        code = sources(exercise, answers, failure)
        earlier = elsewhere.failing_earlier(exercise, answers, failure, seconds)
        if isinstance(failure.tried.error, NotImplementedError):
            return _unfinished(code, earlier)
        verdict = _with_values(describe(failure), code, failure, answers)
        if earlier:
            start = f"This calls {earlier.label}, {earlier.title}, whose check fails. Start there."
            return replace(verdict, advice="\n".join([start, *_slips(code)]))
        return _with_cause(verdict, exercise, answers, failure, code, deadline)


def _unfinished(code: list[Source], earlier: ExerciseCheck | None) -> Verdict:
    if code and (advice := reading.stub_left_in(code[0])):
        return Verdict(State.NOT_YET_RIGHT, "the placeholder is still in your code.", (), advice)
    if earlier:
        return Verdict(State.NOT_ATTEMPTED, f"waits for {earlier.label}, {earlier.title}.")
    return NOT_ATTEMPTED


def _with_values(
    verdict: Verdict, code: list[Source], failure: Failure, answers: Mapping[str, Any]
) -> Verdict:
    """Add what the student's variables held, and the line that matters."""
    error, facts = failure.tried.error, dict(verdict.facts)
    if not code:
        return verdict
    if isinstance(error, ChangedArgument) and error.args[0] == code[0].tree.name:
        name, place = error.args
        argument = dict(enumerate(code[0].arguments)).get(place, place)
        verdict = replace(verdict, summary=f"{name} changed one of its arguments, {argument}.")
        facts["your line"] = passes.line_that_changes(code[0], failure, answers, argument)
    elif isinstance(error, NoReturn) and error.args[0] == code[0].tree.name:
        verdict = replace(verdict, advice=passes.how_it_ends(code[0], failure, answers))
    elif error and (site := errors.locate(error, code)):
        facts |= {"your line": site.source.line(site.node), "there": errors.values_at(site)}
    one_call = sum(call.name == code[0].tree.name for call in failure.tried.calls) == 1
    table = passes.table(code[0], failure, answers) if one_call else []
    return replace(verdict, facts=tuple(f for f in facts.items() if f[1]), table=tuple(table))


def _with_cause(
    verdict: Verdict,
    exercise: ExerciseCheck,
    answers: Mapping[str, Any],
    failure: Failure,
    code: list[Source],
    deadline: float,
) -> Verdict:
    """Firm evidence first. What is only likely is told when there is none."""
    endless = isinstance(failure.tried.error, TooSlow)
    known = None if endless else recognise(exercise, answers, RERUN_SECONDS)
    if known and is_telling(exercise, known):
        found = _slips(code) or repair(code, exercise, answers, failure, deadline, quick=True)
        return replace(verdict, advice="\n".join([known.message, *found]), mistake=known.name)
    common = "" if failure.tried.error else pattern(exercise.examples, answers, failure)
    if found := _slips(code) or repair(code, exercise, answers, failure, deadline):
        return replace(verdict, advice="\n".join(found))
    odd = [sentence for source in code for sentence in oddities(source)][:2]
    likely = [errors.meaning(failure, code) or verdict.advice, *odd, common]
    if not any(likely):
        likely = _leads(exercise, failure, known)
    return replace(verdict, advice="\n".join(filter(None, likely)))


def _leads(exercise: ExerciseCheck, failure: Failure, known: Mistake | None) -> list[str]:
    """Where to begin looking, when nothing shows the cause."""
    leads = []
    if alike := known or resembling(exercise, failure.example, failure.tried.outcome):
        leads.append(PERHAPS + alike.message)
    if passed := exercise.examples_of(failure.example.part).index(failure.example):
        before = "the example" if passed == 1 else f"the {passed} examples"
        leads.append(
            f"Your code is right on {before} before this one, so look at what is special here. "
            f"{failure.example.about}".strip()
        )
    return leads or ["Work this input out by hand, and find the first step where yours differs."]


def _slips(code: list[Source]) -> list[str]:
    return [sentence for source in code for sentence in reading.slips(source)][:2]
