"""An earlier release, unpacked from git, as the baseline of a benchmark.

It runs on this environment's Python and libraries, so only the project's own code differs.
"""

import compileall
import io
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from benchmarks.support import ROOT

RELEASE = "05c1a52"
PACKAGES = ("mealplanner", "recommender", "evaluation")


@contextmanager
def released(commit=RELEASE):
    """The environment variables under which `python -m mealplanner` is that commit.

    with released() as environment, Site(folder, **environment) as site: ...
    """
    if not find_spec("plotly"):
        sys.exit("The release needs plotly, from the `benchmarks` dependency group.")
    archive = subprocess.run(
        ["git", "archive", commit, *PACKAGES, "templates", "static"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        sys.exit(f"The baseline needs a git clone that holds {commit}: {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory(prefix="mealplanner-release-") as name:
        folder = Path(name)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        for package in PACKAGES:
            compileall.compile_dir(folder / package, quiet=1)
        # PYTHONSAFEPATH keeps a working folder that holds today's code off the path.
        yield {"PYTHONPATH": name, "PYTHONSAFEPATH": "1"}
