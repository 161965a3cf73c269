"""The verdict on an answer, with the best account of its fault that the steps here can give."""

import re
import time
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from helpers.checks.attempt import Attempt, ChangedArgument, NoReturn, attempt
from helpers.checks.diagnosis import elsewhere, errors, passes, reading
from helpers.checks.diagnosis.oddities import oddities
from helpers.checks.diagnosis.patterns import pattern
from helpers.checks.diagnosis.repair import Search, repair
from helpers.checks.diagnosis.source import Source, sources
from helpers.checks.exercise import Example, ExerciseCheck, find
from helpers.checks.mistakes import PERHAPS, is_telling
from helpers.checks.runaway import TooSlow
from helpers.checks.values import same
from helpers.checks.verdict import (
    NOT_ATTEMPTED,
    RIGHT,
    Failure,
    State,
    Verdict,
    assess,
    describe,
    first_failure,
)

SECONDS = 4.0  # for one example; a right answer needs a small fraction of this
SEARCH_SECONDS = 0.18  # of computing, for finding the cause
RERUN_SECONDS = 0.25  # for an example that is run only to learn more
COMPARE = "Find the first of your values that is not what the exercise describes."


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
    if exercise.variables:  # there is no code to read
        return assess(exercise, answers, part, seconds)
    started = time.thread_time()
    failure = first_failure(exercise.examples_of(part), answers, seconds)
    if failure is None:
        return RIGHT
    # An endless loop or a slow import has used up the time, but still deserves a search.
    deadline = max(started + SEARCH_SECONDS, time.thread_time() + SEARCH_SECONDS / 2)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _explained(Search(exercise, answers, failure, deadline), seconds)
    except Exception as error:  # students write what nobody foresaw, and must still get a verdict
        warnings.warn(f"The check could not look for the cause: {error!r}", stacklevel=2)
        return assess(exercise, answers, part, seconds)


def _explained(search: Search, seconds: float) -> Verdict:
    exercise, answers, failure = search.exercise, search.answers, search.failure
    code = sources(exercise, answers, failure)
    earlier = elsewhere.failing_earlier(exercise, answers, failure, seconds)
    if isinstance(failure.tried.error, NotImplementedError):
        return _unfinished(code, earlier)
    verdict = _with_values(describe(failure), code, failure, answers)
    if earlier:
        start = f"This calls {earlier.label}, {earlier.title}, whose check fails. Start there."
        return replace(verdict, advice="\n".join([start, *_slips(code)]))
    return _with_cause(verdict, code, search)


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
        facts |= {"your line": site.source.line(site.node), "values": errors.values_at(site)}
    one_call = sum(call.name == code[0].tree.name for call in failure.tried.calls) == 1
    table = passes.table(code[0], failure, answers) if one_call else []
    return replace(verdict, facts=tuple(f for f in facts.items() if f[1]), table=tuple(table))


def _with_cause(verdict: Verdict, code: list[Source], search: Search) -> Verdict:
    """Firm evidence first. When there is none, what is certain comes before what is guessed."""
    exercise, failure = search.exercise, search.failure
    tried = _on_every_example(search)
    outcomes = [one.outcome for _, one in tried]
    known = next((one for one in exercise.mistakes if same(one.returns, outcomes)), None)
    if known and is_telling(exercise, known):
        found = _slips(code) or repair(code, search, quick=True)
        # The message's questions guess at the cause, which is now known.
        said = re.sub(r"(?<=\.) [^.]*\?", "", known.message) if found else known.message
        return replace(verdict, advice="\n".join([said, *found]), mistake=known.name)
    if found := _slips(code):
        # A changed argument is a fault of its own, which no such slip explains.
        changed = isinstance(failure.tried.error, ChangedArgument)
        return replace(verdict, advice="\n".join([verdict.advice, "Also:"] * changed + found))
    on_the_way = _on_the_way(code, search)  # before the search, which uses up the time
    if found := repair(code, search):
        return replace(verdict, advice="\n".join(found))
    meaning = errors.meaning(failure, code) or verdict.advice
    leads = [meaning, "" if failure.tried.error else pattern(tried, search.answers, failure)]
    if odd := [sentence for source in code for sentence in oddities(source)][:2]:
        leads += ["Worth a look, though it may not be what fails here:", *odd]
    if known and not meaning:
        leads.append(PERHAPS + known.message)
    advice = "\n".join(filter(None, leads)) or COMPARE * bool(on_the_way or verdict.table)
    return replace(verdict, facts=(*verdict.facts, *on_the_way), advice=advice)


def _on_the_way(code: list[Source], search: Search) -> list[tuple[str, str]]:
    """The right values on the way to the result, and what the student's code passes on."""
    if not isinstance((failure := search.failure).tried.error, NoReturn | None):
        return []
    working = [f"{what} should be {value}" for what, value in failure.example.working.items()]
    calls = passes.calls(code[0], failure, search.answers) if code else []
    facts = {"working": working, "you call": calls}
    return [(name, "\n".join(lines)) for name, lines in facts.items() if lines]


def _on_every_example(search: Search) -> list[tuple[Example, Attempt]]:
    """Once one example has proved too slow, the rest are taken to be so too."""
    tried, latest = [], search.failure.tried
    for example in search.exercise.examples:
        if example is search.failure.example:
            latest = search.failure.tried
        elif not isinstance(latest.error, TooSlow):
            latest = attempt(example.code, search.answers, RERUN_SECONDS)
        tried.append((example, latest))
    return tried


def _slips(code: list[Source]) -> list[str]:
    return [sentence for source in code for sentence in reading.slips(source)][:2]
