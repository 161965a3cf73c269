"""Other people's computers: an imitation of Colab, throwaway environments and git repositories."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from filelock import FileLock
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.course.scratch import scratch_copy
from grader.course.settings import Course
from support.tutor import ROOT

REQUIREMENTS = Path(__file__).with_name("colab-requirements.txt")
CONDA = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)


def call(*command, cwd=None):
    """Returns what it printed. The checkout cannot slip in through PYTHONPATH."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def pip(python, *arguments):
    return call(python, "-m", "pip", "--disable-pip-version-check", *arguments)


def site_packages(python):
    return Path(call(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))


def layered(python, folder):
    """A new environment that can import all that `python` has, except editable installs."""
    call(python, "-m", "venv", "--without-pip", folder)
    new = folder / "bin" / "python"
    (site_packages(new) / "below.pth").write_text(f"{site_packages(python)}\n")
    return new


def commit_everything(folder):
    """Make a folder a git repository, and return its URL."""
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    call(*git, "init", "--initial-branch=main")
    call(*git, "add", "--all")
    call(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Publish")
    return folder.as_uri()


def publishable_copy(folder):
    """A scratch copy of this course, with the further files that `course publish` reads."""
    course = scratch_copy(Course.at(ROOT), folder)
    for name in ("solutions", "docs"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pyproject.toml", folder)
    return course


def colab_python():
    """A Python with Colab's package versions and no nbgrader. It is made once, under .venv/.

    With conda it is Python 3.13 with conda-forge's CPU torch. Without, it is the running Python
    with the running torch. Neither has `google.colab` or Colab's front end.
    """
    recipe = [REQUIREMENTS.read_text(), Path(__file__).read_text(), CONDA, sys.version]
    folder = ROOT / ".venv" / "colab" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
    python, ready = folder / "bin" / "python", folder / ".ready"
    with FileLock(ROOT / ".venv" / "colab.lock"):
        if not ready.exists():
            shutil.rmtree(folder.parent, ignore_errors=True)
            if CONDA:
                # torch brings these two, and pip should not have to replace them.
                pins = REQUIREMENTS.read_text().splitlines()
                pins = [pin for pin in pins if pin.startswith(("numpy=", "pillow="))]
                wanted = ["python=3.13", "pip", "pytorch-cpu", "torchvision", *pins]
                channel = ["--override-channels", "--channel", "conda-forge"]
                call(CONDA, "create", "--yes", "--quiet", "--prefix", folder, *channel, *wanted)
            else:
                assert sys.version_info < (3, 14), "Colab's NumPy needs conda or Python 3.11-3.13."
                call(sys.executable, "-m", "venv", folder)
            pip(python, "install", "--only-binary=:all:", "--requirement", REQUIREMENTS)
            if not CONDA:
                _link_torch(site_packages(python))
            ready.touch()
    return python


def _link_torch(target):
    """Link in torch and torchvision, and whatever they need that the target lacks."""
    present = {canonicalize_name(one.name) for one in metadata.distributions(path=[str(target)])}
    wanted = ["torch", "torchvision"]
    while wanted:
        if (name := canonicalize_name(wanted.pop())) in present:
            continue
        present.add(name)
        package = metadata.distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (target / top).exists():
                (target / top).symlink_to(package.locate_file(top))
        needs = map(Requirement, package.requires or [])
        wanted += [one.name for one in needs if not one.marker or one.marker.evaluate()]
