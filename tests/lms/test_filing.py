"""What `collect` keeps of a student's files, and that a kill at any step loses none."""

import itertools
import os
import shutil

from support.lms_samples import zipped
from support.term import ONE, TWO, Term, tiny_notebook

from grader.intake import archive
from grader.intake.folder import work_files
from grader.intake.safe_names import safe_paths


def held(term, assignment):
    folder = term.root / "submitted" / "ann" / assignment
    return {name: path.read_bytes() for name, path in work_files(folder).items()}


def test_side_files_keep_the_paths_that_the_notebook_opens_them_by(term):
    book, data = tiny_notebook("products", "1"), zipped({"x.csv": b"1"})
    inside = {"ps/work.ipynb": book, "ps/data/a+b.csv": b"2", "ps/pkg/__init__.py": b"3"}
    inside |= {"ps/config.json": b"{}", "notes.txt": b"4"}
    said = term.collect({"ann/w.zip": zipped(inside), "ann/data.zip": data, "bob/w.ipynb": "1"})
    assert "Could not be used" not in said
    assert held(term, TWO) == {
        "products.ipynb": book,
        "other/data/a+b.csv": b"2",
        "other/pkg/__init__.py": b"3",
        "other/config.json": b"{}",
        "other/w/notes.txt": b"4",
        "other/data.zip": data,
    }


def test_paths_are_safe_and_stay_apart():
    given = ["a", "a/b", "A/B", "../x", "/x", ".git/x", "NUL/con.txt", "é" * 300, "d/" * 900 + "x"]
    paths = safe_paths([*given, *["x?.txt", "x*.txt"] * 5000])
    assert len({path.casefold() for path in paths}) == len(given) + 10_000
    assert paths[:3] == ["a_2", "a/b", "A/B_2"]
    parts = [part for path in paths for part in path.split("/")]
    assert all(part and not part.startswith(".") and len(part.encode()) < 255 for part in parts)


def test_nested_zips_share_the_limit_on_files():
    inner = zipped({f"{n}.txt": b"" for n in range(400)})
    refused = []
    files = list(
        archive.unpack([("w.zip", zipped({f"{n}.zip": inner for n in range(20)}))], refused)
    )
    assert len(files) <= archive.MAX_FILES
    assert len(refused) == 19 and "limit" in refused[0]


class Killed(BaseException):
    pass


def test_a_kill_at_any_step_loses_no_notebook(term, tmp_path, monkeypatch):
    second = tiny_notebook("sums_too", "kept")
    first = {"ann/a.ipynb": "1", "ann/b.ipynb": second, "ann/mod.py": b"x = 1", "bob/a.ipynb": "1"}
    term.collect(first, assignment=ONE)
    before = held(term, ONE)
    expected = before | {"sums.ipynb": tiny_notebook("sums", "2")}

    for last_step in itertools.count():
        copy = Term(shutil.copytree(term.root, tmp_path / str(last_step)))
        steps = itertools.count()

        def dying(function, steps=steps, last_step=last_step):
            def step(where, *arguments, **options):
                if "ann" in str(where).split(os.sep) and next(steps) >= last_step:
                    raise Killed
                return function(where, *arguments, **options)

            return step

        with monkeypatch.context() as patch:
            for owner, name in [(os, "rename"), (os, "mkdir"), (type(term.root), "write_bytes")]:
                patch.setattr(owner, name, dying(getattr(owner, name)))
            try:
                copy.collect({"ann/a.ipynb": "2"}, assignment=ONE, date=(2027, 3, 2))
            except AssertionError as failure:
                assert "Killed" in str(failure)
            else:
                break
        copy.collect({"ann/a.ipynb": "2"}, assignment=ONE, date=(2027, 3, 2))
        assert held(copy, ONE) == expected
        (earlier,) = copy.root.glob(f"replaced/ann/{ONE}/*")
        assert {n: path.read_bytes() for n, path in work_files(earlier).items()} == before
    assert last_step >= 8
