"""The worked study of the manual, run from its page."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def script_of(page):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)
    return "\n".join(code if kind == "sh" else f"python - <<'PYTHON'\n{code}PYTHON" for kind, code in blocks)


def values_of(table):
    """The figures in each algorithm's row."""
    rows = re.findall(r"^    ([a-z]\S*) & (.*)$", table, re.MULTILINE)
    return {name: list(map(float, re.findall(r"\d+\.\d+", cells))) for name, cells in rows}


@pytest.mark.processes
def test_the_study_goes_from_files_to_latex(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
        "MEALPLANNER_DATA_DIR": str(tmp_path / "data"),
    }
    script = script_of((ROOT / "docs" / "study.md").read_text())
    if shutil.which("pdflatex"):
        script += "pdflatex -halt-on-error paper.tex >&2"
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-2000:]

    tables = {name: (tmp_path / f"{name}.tex").read_text() for name in ("accuracy", "unfiltered", "served")}
    for text in tables.values():
        assert re.fullmatch(r"\\begin{table}\n.*\\end{table}\n", text, re.DOTALL)
        assert text.isascii()
    accuracy, unfiltered, served = map(values_of, tables.values())
    assert len([name for name in accuracy if name.startswith(r"item\_knn:neighbours=")]) == 1
    assert accuracy["tfidf"][0] > accuracy["random"][0]
    assert unfiltered["tfidf"][1] > 0 == served["tfidf"][1] == served["tfidf+varied"][1]
    for name, column in (("lists", "rank"), ("users", "recall@10")):
        assert float(next(csv.DictReader((tmp_path / f"{name}.csv").read_text().splitlines()))[column]) >= 0
