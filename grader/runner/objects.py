"""In the runner: the student's objects that one test uses, which the judge knows by number."""

import io
import pickle
from collections.abc import Callable
from itertools import islice
from typing import Any

from grader.runner import wire
from grader.runner.changes import error_from
from grader.runner.proxies import described
from grader.runner.refusals import Refusal, refusal_behind
from grader.runner.shell import Shell
from grader.runner.tensors import Tensors, is_tensor
from helpers.checks.attempt import students_line

Reply = dict[str, Any]
METHODS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "is_instance": lambda kind, value: isinstance(value, kind),
    "special": lambda thing, name, *arguments: getattr(thing, name)(*arguments),
    "iterate": iter,
    "next": lambda iterator: list(islice(iterator, 1)),
}


class Objects:
    def __init__(self, shell: Shell, ask_judge: Callable[[Reply], list[Any]]) -> None:
        self._shell, self._ask_judge = shell, ask_judge
        self._tensors = Tensors(in_judge=False, in_use=False)
        self._held: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._functions: dict[int, Any] = {}  # stand-ins for those that the test has passed
        self._open_requests = 0

    def answer(self, tensors: Any, method: str, arguments: Any) -> Reply:
        self._take(tensors)
        self._open_requests += 1
        try:
            reply = self._call(arguments) if method == "call" else self._use(method, arguments)
        except BaseException as error:
            reply = failure(error)
        self._open_requests -= 1
        return reply | self._news()

    def _use(self, method: str, arguments: Any) -> Reply:
        function = self._look_up if method == "look_up" else METHODS[method]
        return {"value": self._encode(function(*self._decode(arguments)))}

    def _look_up(self, names: list[str]) -> dict[str, Any]:
        return {name: self._shell.user_ns[name] for name in names if name in self._shell.user_ns}

    def _call(self, arguments: Any) -> Reply:
        function, *given = self._decode(arguments)
        before = wire.frame(arguments["tuple"][1:])
        if b'{"handle":' in before:  # the two sides describe those differently
            before = wire.frame(self._encode(given))
        if self._open_requests == 1:
            self._shell.begin()
        reply = {"value": self._encode(function(*given[0], **given[1]))}
        if self._open_requests == 1:
            reply["printed"] = self._shell.output.text.getvalue()
        reply["refusal"] = plain_refusal(self._shell.refusal)
        if wire.frame(after := self._encode(given)) != before:
            reply["arguments"] = after
        return reply

    def _stand_in(self, number: int) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            if not self._open_requests:
                raise RuntimeError("The test that passed this function is over.")
            call = self._encode([number, args, kwargs])
            tensors, outcome = self._ask_judge({"call": call} | self._news())
            self._take(tensors)
            if "raised" in outcome:
                raise error_from(outcome)
            return self._decode(outcome["value"])

        return function

    def _take(self, tensors: Any) -> None:
        if tensors is not None:
            self._tensors.in_use = True
            self._tensors.take_news(self._decode(tensors))

    def _news(self) -> Reply:
        return {"tensors": self._encode(self._tensors.news())} if self._tensors.in_use else {}

    def _encode(self, value: Any) -> Any:
        return wire.encode(value, self._describe)

    def _describe(self, thing: Any) -> list[Any]:
        if is_tensor(thing):
            return self._tensors.describe(thing)
        for number, function in self._functions.items():
            if function is thing:
                return ["function", number]
        number = self._numbers.setdefault(id(thing), len(self._numbers))
        self._held[number] = thing
        return ["held", number, *described(thing)]

    def _decode(self, data: Any) -> Any:
        return wire.decode(data, self._rebuild)

    def _rebuild(self, description: Any) -> Any:
        match description:
            case ["held", number]:
                return self._held[number]
            case ["function", number]:
                return self._functions.setdefault(number, self._stand_in(number))
            case ["copy", pickled, parts]:

                class Unpickler(pickle.Unpickler):
                    def persistent_load(self, place: int) -> Any:
                        return parts[place]

                return Unpickler(io.BytesIO(pickled)).load()
        return self._tensors.rebuild(description)


def failure(error: BaseException) -> Reply:
    return {
        "raised": [kind.__name__ for kind in type(error).__mro__],
        "message": str(error)[:500],
        "line": students_line(error),
        "refusal": plain_refusal(refusal_behind(error)),
    }


def plain_refusal(refusal: Refusal | None) -> list[str] | None:
    return [refusal.kind.name, refusal.detail] if refusal else None
