"""How fast is the tolerant table reader, beside a bare csv.reader? One million made-up ratings.

python -m benchmarks.import_tables
"""

import csv
import random
import tempfile
import time
from collections import deque
from datetime import date, timedelta
from pathlib import Path

from benchmarks.support import print_table
from mealplanner.tabular import Column, open_table, read_ratings

ROWS = 1_000_000
HEADER = ["user_id", "recipe_id", "rating", "date"]


def main() -> None:
    pick = random.Random(0).randrange
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        with path.open("w", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(HEADER)
            first_day = date(2005, 1, 1)
            writer.writerows(
                (pick(50_000), pick(20_000), pick(1, 6), first_day + timedelta(pick(5000)))
                for _ in range(ROWS)
            )
        seconds = {}
        with path.open(newline="") as stream:
            for name, rows in (
                ("csv.reader", csv.reader(stream)),
                ("open_table", open_table(path, [Column(name) for name in HEADER])),
                ("read_ratings, which also parses and checks", read_ratings(path)),
            ):
                started = time.process_time()
                deque(rows, maxlen=0)
                seconds[name] = time.process_time() - started
    rows_out = [
        [name, f"{taken:.2f}", f"{taken / seconds['csv.reader']:.1f}"] for name, taken in seconds.items()
    ]
    print_table(["Reader", "CPU seconds", "Times csv.reader"], rows_out)


if __name__ == "__main__":
    main()
