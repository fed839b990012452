"""The manual's commands for a study, run from their page on simulated people."""

import csv
import os
import random
import re
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAINS = ["lentils", "chicken", "salmon", "tofu", "beef", "egg"]
SIDES = ["rice", "leek", "tomato", "pasta", "spinach", "cream", "lemon", "potato"]
PAPER = r"\documentclass{article}\begin{document}\input{accuracy}\input{served}\end{document}"


def blocks(page, kind):
    return "".join(re.findall(rf"^```{kind}\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.S | re.M))


def write_data(folder):
    """People who like the dishes with their favourite main ingredient."""
    luck, dishes = random.Random(1), range(120)
    recipes, ratings = ["recipe_id,ingredients,minutes,energy_kcal"], ["user_id,recipe_id,rating,date"]
    for dish in dishes:
        ingredients = "|".join([MAINS[dish % 6], *luck.sample(SIDES, 3)])
        recipes.append(f"{dish},{ingredients},{luck.randint(1, 90)},{luck.randint(1, 2400)}")
    for user in range(100):
        liked = dishes[user % 6 :: 6]
        for dish in sorted({*luck.choices(liked, range(20, 0, -1), k=10), *luck.sample(dishes, 6)}):
            stars = luck.randint(4, 5) if dish in liked else luck.randint(1, 4)
            ratings.append(f"{user},{dish},{stars},{date(2024, 1, 1) + timedelta(luck.randrange(365))}")
    (folder / "recipes.csv").write_text("\n".join(recipes))
    (folder / "ratings.csv").write_text("\n".join(ratings))


def values_of(table):
    """The figures in each algorithm's row."""
    rows = re.findall(r"^    ([a-z]\S*) & (.*)$", table, re.MULTILINE)
    return {name: list(map(float, re.findall(r"\d+\.\d+", cells))) for name, cells in rows}


@pytest.mark.processes
def test_the_study_goes_from_files_to_latex(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}",
        "MEALPLANNER_METRICS": "my_metrics.minutes",
        "MEALPLANNER_DATA_DIR": str(tmp_path / "data"),
    }
    write_data(tmp_path)
    (tmp_path / "diet.json").write_text(blocks("offline-evaluation.md", "json"))
    (tmp_path / "my_metrics.py").write_text(blocks("metrics.md", "python"))
    (tmp_path / "paper.tex").write_text(PAPER)
    own_metric = "--metric minutes --table-metric minutes@10 > served.tex"
    script = blocks("offline-evaluation.md", "sh").replace("> served.tex", own_metric)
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

    tables = {name: (tmp_path / f"{name}.tex").read_text() for name in ("accuracy", "served")}
    for text in tables.values():
        assert re.fullmatch(r"\\begin{table}\n.*\\end{table}\n", text, re.DOTALL)
        assert text.isascii()
    accuracy, served = map(values_of, tables.values())
    assert len([name for name in accuracy if name.startswith(r"item\_knn:neighbours=")]) == 1
    assert accuracy["tfidf"][0] > accuracy["random"][0]
    recall, off_diet, minutes = served["tfidf+varied"]
    assert recall > 0 == off_diet
    assert 1 < minutes < 90
    for name, column in (("lists", "rank"), ("users", "recall@10")):
        assert float(next(csv.DictReader((tmp_path / f"{name}.csv").read_text().splitlines()))[column]) >= 0
