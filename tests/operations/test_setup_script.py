"""Which Python `scripts/setup` installs with. Each here is the tests' own, giving another version."""

import shutil
import subprocess
import sys

import pytest

from benchmarks.support import ROOT

TOOLS = ["bash", "cat", "cksum", "cp", "dirname", "mkdir", "rm", "touch", "uname"]
# It runs code for real. Modules are only noted, so that nothing is installed.
PYTHON = """#!{bash}
case "$1 $2" in
    "-m venv") rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; touch .venv/pip.py ;;
    "-m pip") echo {version} >>installs; touch .venv/django.py ;;
    -c*) PYTHONPATH=.venv exec {real} -SB -c "import sys, platform; {pretence}
$2" ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.folder, self.checkout = folder, folder / "checkout"
        (self.checkout / "scripts").mkdir(parents=True)
        shutil.copy(ROOT / "scripts/setup", self.checkout / "scripts")
        for name in ("requirements.txt", "pyproject.toml"):
            (self.checkout / name).touch()
        (folder / "bin").mkdir()
        for tool in TOOLS:
            (folder / "bin" / tool).symlink_to(shutil.which(tool))

    def add_python(self, path, version, also="pass"):
        pretence = (
            f"sys.version_info = {tuple(map(int, version.split('.')))}; "
            f"platform.python_version = lambda: '{version}'; {also}"
        )
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            PYTHON.format(bash=shutil.which("bash"), real=sys.executable, version=version, pretence=pretence)
        )
        file.chmod(0o755)

    def set_up(self, **variables):
        environment = {"PATH": str(self.folder / "bin"), "HOME": str(self.folder), **variables}
        command = [self.checkout / "scripts/setup", "--runtime"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def installs(self):
        """The version behind each call of pip. One installation makes two."""
        log = self.checkout / "installs"
        return log.read_text().split() if log.exists() else []


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize("other", ["bin/python3.13", ".pyenv/versions/3.13.2/bin/python3"])
def test_a_python_that_is_too_new_is_passed_over(machine, other):
    machine.add_python("bin/python3", "3.15.0")
    machine.add_python(other, "3.13.2")
    assert machine.set_up().returncode == 0
    assert machine.set_up().stderr == ""
    assert machine.installs() == ["3.13.2"] * 2


@pytest.mark.parametrize(
    ("version", "also"), [("3.15.0", "pass"), ("3.10.4", "pass"), ("3.14.1", "sys.abiflags = 't'")]
)
def test_without_a_python_that_works_one_is_named_and_nothing_is_tried(machine, version, also):
    machine.add_python("bin/python3", version, also)
    refused = machine.set_up()
    assert refused.returncode == 1
    assert f"python3 is CPython {version}" in refused.stderr
    assert "Install Python 3.14" in refused.stderr
    assert not (machine.checkout / ".venv").exists()


def test_a_python_that_was_asked_for_is_never_swapped_for_another(machine):
    machine.add_python("bin/python3", "3.12.0")
    machine.add_python("bin/python3.15", "3.15.0")
    assert "PYTHON=python3.15 is CPython 3.15.0" in machine.set_up(PYTHON="python3.15").stderr
    assert machine.installs() == []


def test_an_environment_of_the_wrong_python_is_replaced_once_there_is_a_right_one(machine):
    machine.add_python("checkout/.venv/bin/python", "3.15.0")
    (machine.checkout / ".venv/pip.py").touch()
    assert machine.set_up().returncode == 1
    assert (machine.checkout / ".venv/pip.py").exists()
    machine.add_python("bin/python3.14", "3.14.0")
    assert "made again. Its Python is CPython 3.15.0" in machine.set_up().stderr
    assert machine.installs() == ["3.14.0"] * 2


def test_an_installation_is_made_again_when_the_system_has_replaced_its_python(machine):
    machine.add_python("bin/python3", "3.13.0")
    machine.set_up()
    machine.add_python("checkout/.venv/bin/python", "3.14.0")
    (machine.checkout / ".venv/django.py").unlink()  # Each version has its own site-packages.
    assert machine.set_up().returncode == 0
    assert machine.installs() == ["3.13.0"] * 2 + ["3.14.0"] * 2
