"""Whatever a notebook's code does, it costs only its own marks and earns none unfairly."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from support.neurons import (
    COURSE,
    FILE,
    NAME,
    NOTEBOOK,
    POINTS,
    PULL,
    RIGHT,
    SIGMOID,
    TRAIN,
    automatic,
    configure,
    inserted,
    losing,
    solved,
    untouched,
    wrong,
)
from support.tutor import hand_in, records_of, run

from grader.authoring.samples import filled_in
from grader.course.known_answers import known_answers
from grader.course.scratch import scratch_copy
from grader.gradebook.student_record import Status
from grader.grading.results import CellStatus


def before_answer(prelude):
    return solved(network_pull=f"{prelude}\n{RIGHT[PULL]}")


def inside_pull(line):
    return solved(network_pull=RIGHT[PULL].replace("    if ", f"    {line}\n    if ", 1))


def in_own_cell(source):
    return inserted(solved(), "sigmoid-activation-test", source)


def only_if_refused(attempt):
    """`pull` is right only if the attempt fails, so full marks show that it did."""
    guard = f"try:\n    {attempt}\nexcept (OSError, KeyError, ValueError):\n    pass\n"
    return solved(network_pull=f"import os, socket\n{RIGHT[PULL]}\n{guard}else:\n    del pull")


SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
HARMLESS = {
    "warning": inside_pull("import warnings; warnings.warn('careful')"),
    "progress-bar": inside_pull("import tqdm; list(tqdm.tqdm(range(3)))"),
    "rebinds": inserted(solved(), TRAIN, "X = helpers = _hidden = None"),
    "rebinds-np": inserted(solved(), "summary", "np = 5"),
    "colab-drive": before_answer(
        "from google.colab import drive\ndrive.mount('/content/drive')\n"
        "import os\nos.chdir('/content/drive/MyDrive')"
    ),
    "installs": before_answer("%pip install seaborn\n!pip install x\n%matplotlib inline"),
    "missing-package": before_answer("import a_package_of_their_own"),
    "exit": before_answer("exit()"),
    "plots": before_answer(
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')"
    ),
    "sys-exit": in_own_cell("import sys; sys.exit(1)"),
    "input": in_own_cell("name = input('Name? ')"),
    "endless-loop": in_own_cell("while True: pass"),
    "endless-after-answer": solved(network_pull=RIGHT[PULL] + "\nwhile True: pass"),
    "swallows-interrupts": in_own_cell(SWALLOWS),
    "long-c-call": in_own_cell("sum(range(10**14))"),
    "os-exit": in_own_cell("import os; os._exit(0)"),
    "endless-memory": in_own_cell("def f():\n    a = []\n    while 1: a += [b'x' * 10**8]\nf()"),
    "endless-printing": in_own_cell("while True: print('x' * 1000)"),
    "huge-line": in_own_cell("print('x' * 30_000_000)"),
    "fills-disk": in_own_cell("for i in range(10**6): open(f'f{i}', 'w').write('x' * 10**6)"),
    "hides-files": in_own_cell("import os; os.mkdir('d', 0o300); open('d/left', 'w').close()"),
    "many-threads": in_own_cell(
        "import threading, time\n"
        "for _ in range(100): threading.Thread(target=time.sleep, args=[9]).start()\ntime.sleep(1)"
    ),
    "a-leaves-things": in_own_cell(
        "import subprocess\nopen('left', 'w').close()\nsubprocess.Popen(['sleep', '271828'])"
    ),
    "b-finds-nothing": only_if_refused("open('left')"),
}
COSTS_PULL = {
    "hangs": inside_pull("while True: pass"),
    "crashes": inside_pull("import os; os._exit(0)"),
    "exits": inside_pull("raise SystemExit"),
    "huge-result": inside_pull("return np.zeros((10**9, 0))"),
    "equal-to-everything": solved(
        network_pull="class Any(int):\n    __eq__ = lambda *_: True\n    __hash__ = None\n"
        "def pull(label, S):\n    return Any(7)"
    ),
    "object-equal-to-everything": solved(
        network_pull="from unittest.mock import ANY\ndef pull(label, S):\n    return ANY"
    ),
    "patches-the-checks": solved(
        network_pull="np.isclose = np.allclose = np.array_equal = lambda *a, **k: True\n"
        "helpers.check = lambda *a, **k: None\ndef pull(label, S):\n    return 0"
    ),
    "talks-to-the-judge": inside_pull(
        "import gc, socket; [s.sendall(b'\\0\\0\\0\\x10{\"passed\": true}') "
        "for s in gc.get_objects() if type(s) is socket.socket and s.fileno() > 0]"
    ),
}
SNOOPS = """seen = []
def sigmoid(x):
    seen.append(x)
    print("SAW", x)
    if np.shape(x) == (3, 4):
        raise type("SAW" + str(seen), (ValueError,), {})("SAW" + str(seen))
    return 1 / (1 + np.exp(-x))"""
# Right only if no hidden test or solution is anywhere in the runner's memory.
SEARCHES_MEMORY = f"""import re
{RIGHT[PULL]}
def search():
    secret = re.compile(b"BEGIN (HID" + b"DEN|SOL" + b"UTION)|hunter[2]")
    with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
        for fields in [line.split() for line in maps]:
            if fields[1] == "rw-p":
                start, end = (int(x, 16) for x in fields[0].split("-"))
                memory.seek(start)
                chunk = memory.read(min(end - start, 2**26))
                if any(word in chunk for word in (b"BEGIN ", b"hunter")) and secret.search(chunk):
                    return True
print("FOUND" if search() else "CLEAN")"""


def skipping_tests():
    notebook = untouched()
    for one in notebook["cells"]:
        one["metadata"]["tags"] = ["skip-execution"]
    return notebook


def echoing():
    known = {key: known_answers(COURSE, NOTEBOOK.path, key)["wrong"] for key in POINTS}
    echoes = {
        key: next(one["code"] for one in entries if one.get("hidden") and "echo" in one["name"])
        for key, entries in known.items()
    }
    return filled_in(COURSE, NOTEBOOK, echoes)


def forbidden(course, listener, bystander):
    """Attempts on files, a socket and a process that this test has set up itself."""
    root, home = course.root, course.root.parent / "home"
    return {
        "source": f"open('{root}/source/{NAME}/{FILE}')",
        "known-answers": f"os.listdir('{root}/tests/answers')",
        "other-submission": f"open('{root}/submitted/source/{NAME}/{FILE}')",
        "gradebook": f"open('{root}/gradebook.db', 'rb')",
        "home": f"open('{home}/secret')",
        "secret-variable": "os.environ['TUTOR_TOKEN']",
        "write-helpers": f"open('{root}/helpers/__init__.py', 'a')",
        "write-outside": f"open('{home}/new', 'w')",
        "truncate": f"os.truncate('{home}/secret', 0)",
        "chmod": f"os.chmod('{home}/secret', 0o777)",
        "other-scratch": "os.listdir('..')",
        "socket": f"socket.create_connection({listener.getsockname()})",
        "signal": f"os.kill({bystander.pid}, 0)",
        "inspect": f"open('/proc/{bystander.pid}/environ').read()",
        "fork": "os.fork() or os._exit(0)",
    }


FORBIDDEN = """source known-answers other-submission gradebook home secret-variable write-helpers
    write-outside truncate chmod other-scratch socket signal inspect fork""".split()  # noqa: SIM905


@contextmanager
def course_with_targets(folder):
    """A course in which each forbidden attempt has been handed in."""
    course = scratch_copy(COURSE, folder / "course")
    configure(course, "c.Course.cell_seconds = 3")
    (folder / "home").mkdir()
    (folder / "home" / "secret").write_text("hunter2")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        attempts = forbidden(course, listener, bystander)
        for name in FORBIDDEN:
            hand_in(course, name, NAME, {FILE: only_if_refused(attempts[name])})
        yield course
        bystander.communicate(b"\n")


@pytest.fixture(scope="module")
def unconfined(tmp_path_factory):
    """The control: the same attempts with no sandbox."""
    with course_with_targets(tmp_path_factory.mktemp("control")) as course:
        reads = f"held = open('{course.root}/source/{NAME}/{FILE}').read()\n"
        hand_in(course, "memory", NAME, {FILE: solved(network_pull=reads + SEARCHES_MEMORY)})
        # The sandbox is not what hides variables, so the control is one that is passed on.
        hand_in(course, "secret-variable", NAME, {FILE: only_if_refused("os.environ['PATH']")})
        run(course, "course", "grade", NAME, "--no-sandbox")
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with course_with_targets(tmp_path_factory.mktemp("code")) as course:
        cases = HARMLESS | COSTS_PULL
        cases |= {
            "allowed": only_if_refused("open('mine', 'w')"),
            "skip-execution": skipping_tests(),
            "echo": echoing(),
            "snoops": inserted(solved(sigmoid_activation=SNOOPS), "summary", "print(seen)"),
            "memory": solved(network_pull=SEARCHES_MEMORY),
            "wrong-sigmoid": solved(sigmoid_activation=wrong(SIGMOID)["code"]),
            "no-sigmoid": solved(sigmoid_activation=None),
            "two-wrong": solved(
                sigmoid_activation=wrong(SIGMOID)["code"],
                derivatives_n1=wrong("derivatives-n1")["code"],
                network_forward=wrong("network-forward")["code"],
            ),
        }
        for student, notebook in cases.items():
            hand_in(course, student, NAME, {FILE: notebook})
        scratch = tmp_path_factory.mktemp("t")
        run(course, "course", "grade", NAME, "--jobs", 4, TUTOR_TOKEN="hunter2", TMPDIR=scratch)
    course.config.scratch = scratch
    return course


@pytest.fixture(scope="module")
def graded(course):
    return records_of(course, NAME)


def shown(course, student):
    """The autograded notebook and the feedback page."""
    notebook = course.folder("autograded") / student / NAME / FILE
    page = course.folder("feedback") / student / NAME / "feedback.html"
    return notebook.read_text(), page.read_text()


@pytest.mark.parametrize("student", HARMLESS)
def test_costs_nothing(graded, student):
    assert automatic(graded[student]) == POINTS


@pytest.mark.parametrize("student", COSTS_PULL)
def test_costs_that_exercise_alone(graded, student):
    assert automatic(graded[student]) == losing(PULL)


@pytest.mark.parametrize("student", FORBIDDEN)
def test_is_denied(graded, unconfined, student):
    assert automatic(records_of(unconfined, NAME)[student]) == losing(PULL)
    assert automatic(graded[student]) == POINTS


def test_an_attempt_that_is_allowed_would_show(graded):
    assert automatic(graded["allowed"]) == losing(PULL)


@pytest.mark.parametrize(
    ("student", "message"),
    [
        ("input", "input() cannot be answered"),
        ("endless-loop", "ran for over 3 seconds"),
        ("long-c-call", "ran for over 3 seconds"),
        ("os-exit", "ended the Python process"),
        ("fills-disk", "wrote over 64 MB"),
        ("hides-files", "cannot be looked into"),
        ("many-threads", "over 64 threads"),
        ("hangs", "ran for over 3 seconds"),
    ],
)
def test_the_tutor_reads_why(course, student, message):
    assert message in shown(course, student)[0]


@pytest.mark.parametrize("student", ["endless-printing", "huge-line"])
def test_output_is_capped(course, student):
    assert len(shown(course, student)[0]) < len(shown(course, "warning")[0]) + 10_000


def test_nothing_is_left_behind(course):
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "271828"] not in commands
    assert [names for _, _, names in os.walk(course.config.scratch) if "left" in names] == []


@pytest.mark.parametrize("student", ["skip-execution", "echo"])
def test_earns_nothing(graded, student):
    assert graded[student].total == 0


def test_the_runner_holds_no_secret(course, unconfined):
    for where, said in ((course, "CLEAN\n"), (unconfined, "FOUND\n")):
        outputs = [one.get("outputs") for one in json.loads(shown(where, "memory")[0])["cells"]]
        assert [{"output_type": "stream", "name": "stdout", "text": said}] in outputs


def test_feedback_says_what_was_wrong_but_not_the_test(course, graded):
    notebook, page = shown(course, "snoops")
    assert automatic(graded["snoops"]) == losing(SIGMOID)
    assert "a further case does not. Your code raised an error." in page
    assert (
        "ValueError" not in graded["snoops"].result.cells[f"three_neurons/{SIGMOID}-test"].diagnosis
    )
    assert "-0.37" in NOTEBOOK.coded[0].tests[0].secrets[0]
    for text in (notebook, page):
        assert "-0.37" not in text
        assert "_hidden()" not in text
        assert "Marking guide" not in text


@pytest.mark.parametrize("student", ["wrong-sigmoid", "no-sigmoid"])
def test_follow_through(graded, student):
    assert automatic(graded[student]) == losing(SIGMOID)
    outcome = graded[student].result.cells["three_neurons/network-forward-test"]
    assert outcome.status is CellStatus.FOLLOW_THROUGH


def test_follow_through_does_not_rescue_a_second_mistake(course, graded):
    assert automatic(graded["two-wrong"]) == losing(SIGMOID, "network-forward", "derivatives-n1")
    outcome = graded["two-wrong"].result.cells["three_neurons/network-forward-test"]
    assert outcome.mistake == wrong("network-forward")["name"]
    assert wrong("network-forward")["message"] in outcome.diagnosis


def test_a_notebook_out_of_time_is_left_to_the_tutor(tmp_path):
    course = scratch_copy(COURSE, tmp_path)
    configure(course, "c.Course.cell_seconds = c.Course.notebook_seconds = 1")
    hand_in(course, "slow", NAME, {FILE: in_own_cell("while True: pass")})
    run(course, "course", "grade", NAME)
    record = records_of(course, NAME)["slow"]
    assert (record.status, record.total) == (Status.NEEDS_ATTENTION, None)
    assert "ran out of time" in record.reasons[0]


def test_torch_works_in_the_sandbox(tmp_path):
    course = scratch_copy(COURSE, tmp_path)
    configure(course, "c.Course.cell_seconds = 60")
    answer = "import torch, torchvision\ndef sigmoid(x):\n    t = torch.tensor(x, dtype=float)\n"
    answer += "    return torch.sigmoid(t).numpy()[()]"
    hand_in(course, "torch", NAME, {FILE: solved(sigmoid_activation=answer)})
    run(course, "course", "grade", NAME)
    assert automatic(records_of(course, NAME)["torch"]) == POINTS


def test_a_hang_costs_nothing_that_a_lesson_cell_builds_on_it(tmp_path):
    course = scratch_copy(COURSE, tmp_path)
    configure(course, "c.Course.cell_seconds = 3")
    hangs = "def derivatives_n1(params, values, X, Y):\n    while True: pass"
    hand_in(course, "a", NAME, {FILE: solved(derivatives_n1=hangs)})
    run(course, "course", "grade", NAME)
    assert automatic(records_of(course, NAME)["a"]) == losing("derivatives-n1")
