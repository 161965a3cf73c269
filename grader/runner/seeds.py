"""Code that forgets its seed must still get the same mark each time."""

import random
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

import numpy as np


def seed_everything() -> None:
    seeds, set_seed = random.Random(0), random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        set_seed(self, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = random._inst.seed  # type: ignore[attr-defined]
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = seeds.getrandbits  # type: ignore[attr-defined]
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(0)
    else:
        sys.meta_path.insert(0, _SeedsTorch())


class _SeedsTorch:
    """Seeds torch as soon as it has been imported."""

    def find_spec(self, name: str, *_where: Any) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name) if name == "torch" else None
        if spec:
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda torch: (execute(torch), torch.manual_seed(0))
        return spec
