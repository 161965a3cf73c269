"""Classes of independent answers, from the files in tests/lookalikes/, with copies planted."""

import ast
import random
import re
import tomllib
from types import SimpleNamespace

from grader.gradebook.student_record import Status, StudentRecord
from grader.grading.results import SubmissionResult
from support.tutor import ROOT

CHOICE = re.compile(r"«([^«»]*)»")
NAMES = """a c d i j k n p q r s t u v out res val tmp idx cur new result values total count item
    current data first second left right score answer key name row"""


def material(name):
    return tomllib.loads((ROOT / "tests/lookalikes" / f"{name}.toml").read_text(encoding="utf-8"))


def record(student, answers, content=None, submission=None):
    stored = SimpleNamespace(id=submission or student, content=content or student)
    result = SubmissionResult(answers=answers)
    return StudentRecord(student, "", Status.GRADED, result=result, submission=stored)


def class_with_copies(source, seed):
    """Everyone's record, and the five planted pairs."""
    chance, question = random.Random(seed), f"{source['notebook']}/{source['question']}"
    work, shapes = {}, []
    for number, text in enumerate(source["written"].splitlines()):
        shapes.append(
            {f"{source['notebook']}/{k}": _chosen(v, chance) for k, v in source["code"].items()}
        )
        work[f"s{number:03}"] = _named(shapes[-1], chance) | {question: text}
    reworded = [(int(number), {question: text}) for number, text in source["reworded"].items()]
    free = chance.sample(sorted(set(range(len(work))) - dict(reworded).keys()), 7)
    copies = [
        reworded[0],
        reworded[1],
        (reworded[2][0], reworded[2][1] | _named(shapes[reworded[2][0]], chance)),
        (renamed := free.pop(), _named(shapes[renamed], chance)),
        (laid_out := free.pop(), _reformatted(_named(shapes[laid_out], chance))),
    ]
    planted = set()
    for original, copied in copies:
        work[copier := f"s{free.pop():03}"] |= copied
        planted.add(frozenset({f"s{original:03}", copier}))
    return [record(student, answers) for student, answers in work.items()], planted


def _chosen(code, chance):
    """As in a real class, the first way is the commonest."""

    def choose(found):
        ways = found[1].split("¦")
        return chance.choices(ways, [1 / (place + 1) for place in range(len(ways))])[0]

    while CHOICE.search(code):
        code = CHOICE.sub(choose, code)
    return code


def _named(shapes, chance):
    names = dict(zip("abcdefgh", chance.sample(NAMES.split(), 8), strict=True))
    return {key: re.sub(r"@([a-h])", lambda at: names[at[1]], code) for key, code in shapes.items()}


def _reformatted(answers):
    def anew(code):
        tidy = ast.unparse(ast.parse(code)).replace("    ", "\t").replace(", ", ",")
        return tidy.replace("\n", "  # my own work\n\n", 1).replace(" = ", "=")

    return {key: anew(code) for key, code in answers.items()}
