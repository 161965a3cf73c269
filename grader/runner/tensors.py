"""Tensors across the pipe. Each side has one `Tensors`, and imports torch only once one arrives.

A tensor is copied. One that collects a gradient, such as a model's parameter, has a twin on the
other side, and each message brings news of the twins that have changed. One that was computed from
those goes with a function that gives their gradients, so `backward` works from either side.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from grader.course.assignment import Notebook, Role
from grader.course.names import modules_in

MOST_TWINS = 2000
MOST_IN_GRAPH = 2**19  # numbers in the parameters behind a result; with more, it has no gradient


def uses_torch(notebook: Notebook) -> bool:
    """Whether a notebook's tests get tensors as tensors. Otherwise they get them as arrays."""
    code = (cell for cell in notebook.cells if cell.kind == "code" and cell.role is not Role.DEMO)
    return any(name.split(".")[0] == "torch" for cell in code for name in modules_in(cell.source))


def is_tensor(value: Any) -> bool:
    return issubclass(type(value), getattr(sys.modules.get("torch"), "Tensor", ()))


def overwrite(tensor: Any, new: Any) -> None:
    """In place, so that views of the tensor change too."""
    if (tensor.shape, tensor.dtype) == (new.shape, new.dtype):
        tensor.data.copy_(new.data)
    else:
        tensor.data = new.data


@dataclass
class Tensors:
    in_judge: bool
    in_use: bool
    twins: dict[int, Any] = field(default_factory=dict)
    told: dict[int, Any] = field(default_factory=dict)  # what the other side has of each twin
    gradients: dict[int, Callable[[Any], Any]] = field(default_factory=dict)
    random_state: bytes = b""

    def describe(self, tensor: Any) -> list[Any]:
        """Plain data and functions, from which the other side's `rebuild` makes the tensor."""
        if not self.in_use:
            return ["array", _numbers(tensor)[0]]
        if not tensor.requires_grad:
            return ["tensor", _numbers(tensor)]
        if tensor.is_leaf:
            return ["twin", self._number_of(tensor)]
        leaves = _leaves(tensor)
        if self.in_judge:  # the runner is shown no tensor that the test did not pass
            leaves = [one for one in leaves if any(one is twin for twin in self.twins.values())]
        if not leaves or sum(one.numel() for one in leaves) > MOST_IN_GRAPH:
            return ["tensor", _numbers(tensor)]
        gradients = self.gradients.setdefault(id(tensor), _gradients_of(tensor, leaves))
        return ["computed", _numbers(tensor), gradients, leaves]

    def rebuild(self, description: Any) -> Any:
        match description:
            case ["array", np.ndarray() as array]:
                return array
            case ["tensor", numbers] if self.in_use:
                return _tensor(*numbers)
            case ["twin", int(number)]:
                return self.twins[number]
            case ["computed", numbers, gradients, list(leaves)] if self.in_use:
                return _bridge().apply(numbers, gradients, *leaves)
        raise ValueError("unknown kind of value")

    def news(self) -> dict[str, Any]:
        """What has changed since the last message."""
        changed = {}
        for number, twin in self.twins.items():
            if (seen := _fingerprint(state := _state(twin))) != self.told.get(number):
                self.told[number], changed[number] = seen, state
        return {"twins": changed} | (self._settings() if self.in_judge else {})

    def take_news(self, news: dict[str, Any]) -> None:
        if len(self.twins.keys() | news["twins"].keys()) > MOST_TWINS and self.in_judge:
            raise ValueError("too many tensors")
        for number, state in news["twins"].items():
            self._update(number, *state)
            self.told[number] = _fingerprint(_state(self.twins[number]))
        if not self.in_judge and (torch := sys.modules.get("torch")):
            torch.set_grad_enabled(news.get("grad", True))
            if "random" in news:
                torch.set_rng_state(torch.from_numpy(news["random"]))

    def _number_of(self, tensor: Any) -> int:
        known = (number for number, twin in self.twins.items() if twin is tensor)
        number = next(known, (len(self.twins) + 1) * (-1 if self.in_judge else 1))
        self.twins[number] = tensor
        return number

    def _update(self, number: int, data: Any, grad: Any, learns: bool, parameter: bool) -> None:
        import torch

        tensor = _tensor(*data)
        if number in self.twins:
            overwrite(self.twins[number], tensor)
        else:
            self.twins[number] = torch.nn.Parameter(tensor, False) if parameter else tensor
        self.twins[number].requires_grad = learns is True
        self.twins[number].grad = None if grad is None else _tensor(*grad)

    def _settings(self) -> dict[str, Any]:
        """The test's `no_grad` and `manual_seed` hold for the student's code too."""
        if not (torch := sys.modules.get("torch")):
            return {}
        settings = {"grad": torch.is_grad_enabled()}
        if (state := torch.get_rng_state().numpy()).tobytes() != self.random_state:
            settings["random"] = state
            torch.rand(1)  # so that giving the same seed again is seen as a change
            self.random_state = torch.get_rng_state().numpy().tobytes()
        return settings


def _numbers(tensor: Any) -> list[Any]:
    """An array, and whether it stands for bfloat16, which NumPy lacks."""
    tensor, is_brief = tensor.detach().to_dense(), str(tensor.dtype) == "torch.bfloat16"
    return [(tensor.float() if is_brief else tensor).numpy(force=True), is_brief]


def _tensor(array: np.ndarray, is_brief: bool) -> Any:
    import torch

    return torch.from_numpy(array).bfloat16() if is_brief else torch.from_numpy(array)


def _state(twin: Any) -> list[Any]:
    grad = None if twin.grad is None else _numbers(twin.grad)
    return [_numbers(twin), grad, twin.requires_grad, type(twin).__name__ == "Parameter"]


def _fingerprint(state: list[Any]) -> Any:
    data, grad, learns, _ = state
    return data[0].shape, hash(data[0].tobytes()), grad and hash(grad[0].tobytes()), learns


def _leaves(tensor: Any) -> list[Any]:
    """The tensors in which `tensor.backward()` would leave a gradient."""
    steps, seen = [tensor.grad_fn], set[Any]()
    for step in steps:
        new = dict.fromkeys(one for one, _ in step.next_functions if one and one not in seen)
        seen.update(new)
        steps += new
    return [step.variable for step in steps if hasattr(step, "variable")]


def _gradients_of(tensor: Any, leaves: list[Any]) -> Callable[[Any], Any]:
    def gradients(slope: Any) -> Any:
        grad = sys.modules["torch"].autograd.grad
        return grad(tensor, leaves, slope, retain_graph=True, allow_unused=True)

    return gradients


@cache
def _bridge() -> Any:
    """A step in this side's graph that stands for all the steps on the other side."""
    import torch

    class Bridge(torch.autograd.Function):
        @staticmethod
        def forward(step: Any, numbers: Any, gradients: Any, *_leaves: Any) -> Any:
            step.gradients = gradients
            return _tensor(*numbers)

        @staticmethod
        def backward(step: Any, slope: Any) -> Any:
            return None, None, *step.gradients(slope)

    return Bridge
