"""Pairs worth a look: planted copies come first, and what is alike by nature does not count."""

import pytest
from support.made_up_classes import class_with_copies, material, record
from support.tutor import ROOT

from grader.authoring.samples import right_answers
from grader.course.settings import Course
from grader.course.sources import load
from grader.lookalikes.pairs import lookalikes
from grader.pages.lookalikes import lookalikes_section

COURSE = Course.at(ROOT)
ASSIGNMENT = load(COURSE, "02-three-neurons")
(BOOK,) = ASSIGNMENT.notebooks
WHY, TRAIN = "three_neurons/why-activation", "three_neurons/network-train"
TEXTS = material("three_neurons")["written"].splitlines()
SOLVED = {
    f"three_neurons/{key}": text for key, text in right_answers(BOOK).items() if "def " in text
}
ODD = """def train(params, points, labels, step_size, n_steps, seed):
    dice, trail = np.random.RandomState(seed % 2**32), {0: dict(params)}
    while max(trail) != n_steps:
        pick = sorted(range(len(labels)), key=lambda _: dice.rand()).pop()
        (across, up), wanted = list(zip(points.tolist(), labels))[pick]
        trail[len(trail)] = training_step(trail[max(trail)], across, up, wanted, step_size)
    return [trail[place] for place in sorted(trail.keys())]"""


def class_of(size):
    """Each has the usual solutions and a written answer of their own."""
    return [record(f"s{n}", SOLVED | {WHY: TEXTS[n]}) for n in range(size)]


def pairs_in(everyone, assignment=ASSIGNMENT):
    pairs = lookalikes(assignment, everyone).pairs
    return [{work.students[0].student for work in (one.first, one.second)} for one in pairs]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["three_neurons", "perceptron"])
def test_five_planted_pairs_come_first_among_a_hundred(name, seed):
    everyone, planted = class_with_copies(source := material(name), seed)
    assert len(set(source["written"].splitlines())) == len(everyone) == 100
    found = pairs_in(everyone, load(COURSE, source["assignment"]))
    assert set(map(frozenset, found[:5])) == planted
    assert len(found) <= 7


@pytest.mark.parametrize("size", [0, 1, 2, 12, 100])
def test_independent_work_with_the_usual_solutions_gives_no_pair(size):
    assert pairs_in(class_of(size)) == []


@pytest.mark.parametrize(
    "answers",
    [
        {WHY: "It is a straight line, so no. More neurons do not help."},
        {WHY: "$S = (A_3 A_1 + B_3 A_2) X + (A_3 B_1 + B_3 B_2) Y + c$. A line."},
        {WHY: next(one.question for one in BOOK.exercises if one.written)},
        {"three_neurons/sigmoid-activation": "def sigmoid(x):\n    return .5 + np.tanh(x/2) / 2"},
        {},
    ],
    ids=["short", "a formula", "the question quoted", "a rare short function", "blank"],
)
def test_answers_that_are_alike_by_nature_do_not_count(answers):
    assert pairs_in([*class_of(40), record("a", answers), record("b", answers)]) == []


@pytest.mark.parametrize("size", [3, 100])
def test_one_long_rare_function_is_enough_though_renamed_and_changed(size):
    copy = ODD.replace("trail", "log").replace("pick", "i").replace("dict(params)", "params")
    assert pairs_in([*class_of(size), record("a", {TRAIN: ODD}), record("b", {TRAIN: copy})]) == [
        {"a", "b"}
    ]


def test_an_answer_that_went_round_six_students_is_found():
    ring = [record(f"r{n}", {WHY: f"{TEXTS[49]} Student {n}."}) for n in range(6)]
    assert len(pairs_in([*class_of(40), *ring])) == 15


def test_the_same_file_is_listed_once_but_not_a_group_or_an_untouched_notebook():
    work = SOLVED | {WHY: TEXTS[7]}
    copies = [record(name, work, content="one file") for name in "abc"]
    group = [record(name, SOLVED | {WHY: TEXTS[18]}, "ours", submission="team") for name in "de"]
    untouched = [record(name, {}, content="as released") for name in "fg"]
    found = lookalikes(ASSIGNMENT, [*copies, *group, *untouched])
    assert [[one.students[0].student for one in same] for same in found.same_files] == [list("abc")]
    assert found.pairs == []


def test_the_page_shows_both_answers_as_text_with_what_they_share_marked():
    pair = [record("<a>", {WHY: TEXTS[49]}), record("b", {WHY: f"<script>x</script> {TEXTS[49]}"})]
    page = lookalikes_section(ASSIGNMENT, [*class_of(20), *pair])
    assert "<script>" not in page and "<a>" not in page and "&lt;script&gt;" in page
    assert page.count("The output changes at a constant rate") == page.count("<mark") == 2
    assert "<p>None.</p>" in lookalikes_section(ASSIGNMENT, class_of(20))
