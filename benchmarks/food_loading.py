"""Time and memory of `import_foods` on a simulated branded download, beside a bare pass over its rows."""

import argparse
import csv
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.support import ROOT, print_table

NUTRIENTS = (1008, 1003, 1004, 1005, 2000, 1079, 1093, 1258, 1257, 1253, 1087, 1089, 1092)


def barcode(product: int) -> str:
    body = f"{40_000_000_000 + product * 7}"
    return f"{body}{-sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(body)) % 10}"


def write_download(path: Path, revisions: int, products: int) -> None:
    ids = range(1_000_000, 1_000_000 + revisions)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def write(name: str, header: str, rows: Iterable[str]) -> None:
            with io.TextIOWrapper(archive.open(name, "w", force_zip64=True), "utf-8") as file:
                file.write(f"{header}\n")
                file.writelines(rows)

        write(
            "food.csv",
            "fdc_id,data_type,description",
            (f'{id},branded_food,"SIMULATED YOGURT, FLAVOUR {id % products}"\n' for id in ids),
        )
        write(
            "branded_food.csv",
            "fdc_id,brand_owner,gtin_upc,ingredients,serving_size,serving_size_unit,"
            "household_serving_fulltext,package_weight,modified_date,available_date",
            (
                f'{id},Brand {id % products % 35_000},{barcode(id % products)},"{"MILK, CULTURES, " * 18}",'
                f"{20 + id % 230},g,{1 + id % 4} pieces,{id % 900} g,"
                f"{2018 + id % 7}-{1 + id % 12:02}-{1 + id % 28:02},2019-04-{1 + id % 28:02}\n"
                for id in ids
            ),
        )
        write(
            "food_nutrient.csv",
            "fdc_id,nutrient_id,amount",
            ("".join(f"{id},{number},{(id + number) % 3000 / 100}\n" for number in NUTRIENTS) for id in ids),
        )


def bare_pass_seconds(path: Path) -> float:
    started = time.process_time()
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with io.TextIOWrapper(archive.open(name), "utf-8", newline="") as file:
                for _ in csv.reader(file):
                    pass
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--revisions", type=int, default=2_000_000)
    parser.add_argument("--products", type=int, default=450_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder, "simulated.zip")
        write_download(download, options.revisions, options.products)
        done = subprocess.run(
            [sys.executable, ROOT / "manage.py", "import_foods", download, "--json"],
            env=os.environ | {"MEALPLANNER_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""},
            stdout=subprocess.PIPE,
            check=True,
        )
        used, report = resource.getrusage(resource.RUSAGE_CHILDREN), json.loads(done.stdout)
        figures = {
            "Products stored": report["created"],
            "Revisions left out": report["superseded"],
            "CPU seconds": used.ru_utime + used.ru_stime,
            "Bare pass, seconds": bare_pass_seconds(download),
            "Peak MB": used.ru_maxrss / 1024,
            "Database MB": Path(folder, "mealplanner.sqlite3").stat().st_size / 1024**2,
        }
    print_table(list(figures), [[f"{figure:,.0f}" for figure in figures.values()]])


if __name__ == "__main__":
    main()
