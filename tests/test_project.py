"""The repository as a whole."""

import csv
import re
import shutil
import subprocess
import sys
import tomllib

import yaml
from support.neurons import NAME, TOTAL
from support.tutor import ROOT, run

LINUX_BINDINGS = {"landlock", "pyseccomp"}  # not on conda-forge; they come with `pip install .`


def test_both_environments_list_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    pip = {line for line in wanted if re.match(r"[\w-]+", line)[0] not in LINUX_BINDINGS}
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    conda = {line for line in environment["dependencies"] if isinstance(line, str)}
    extras = {"pip", "python" + project["requires-python"]}
    assert {line.replace("pytorch-cpu", "torch") for line in conda - extras} == pip
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_helpers_and_the_command_line_import_little():
    heavy = "{'torch', 'nbgrader', 'matplotlib'}"
    for imports, more in [("helpers", "{'grader'}"), ("grader.cli", "{'numpy', 'traitlets'}")]:
        script = f"import sys, {imports}; print(sorted(({heavy} | {more}) & set(sys.modules)))"
        assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_demo_goes_the_whole_way_and_leaves_the_course_alone(course):
    for name in course.assignments_besides(NAME):
        shutil.rmtree(course.folder("source") / name)
    printed = run(course, "course", "demo")
    pages = re.findall(r"^  (demo/.*\.html)$", printed, re.MULTILINE)
    report, *feedback = ((course.root / page).read_text(encoding="utf-8") for page in pages)
    assert "is cut short" in report
    assert "sigmoid on the output" in report
    assert f"{TOTAL:g} of {TOTAL:g} points" in feedback[0]
    assert "<mtable" in feedback[0]
    assert all("<script" not in page and len(page) < 100_000 for page in feedback)
    assert "mark 02-three-neurons" in printed and "to mark" in report
    with (course.root / "demo" / "upload.csv").open(encoding="utf-8-sig") as file:
        marks = {row[2]: row[3] for row in csv.reader(file)}
    assert [marks[f"demo0{number}"] for number in (1, 2, 4, 7)] == [f"{TOTAL:g}", "0", "", ""]
    assert not course.database.exists()
    assert not course.folder("submitted").exists()


def test_the_demo_spares_a_folder_that_it_did_not_make(course):
    (course.root / "demo").mkdir()
    assert "was not made by this command" in run(course, "course", "demo", succeeds=False)
