"""Inferred keeping times and freezing, against the starter recipes' labels. Both are a model's judgement.

python -m benchmarks.leftovers [--list]
"""

import argparse
import os

import django

from benchmarks.support import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="name the recipes where inference is bolder")
    listing = parser.parse_args().list
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")
    django.setup()
    from mealplanner.foods.reading.lines import read_line
    from mealplanner.recipes.keeping import infer_keeping
    from mealplanner.recipes.outline import Outline
    from mealplanner.recipes.starter import starter_drafts

    pairs = [
        (
            draft,
            infer_keeping(Outline.of(draft.title, [read_line(line) for line in draft.lines], draft.steps)),
        )
        for draft in starter_drafts()
    ]
    tests = {
        "longer than the label": lambda label, found: found.days > label.keeps_days,
        "longer by two days or more": lambda label, found: found.days > label.keeps_days + 1,
        "the same as the label": lambda label, found: found.days == label.keeps_days,
        "shorter than the label": lambda label, found: found.days < label.keeps_days,
        "freezes, against the label": lambda label, found: found.freezes and not label.freezes,
        "freezes, as labelled": lambda label, found: found.freezes and label.freezes,
        "labelled as freezing": lambda label, found: label.freezes,
    }
    met = {name: [pair for pair in pairs if holds(*pair)] for name, holds in tests.items()}
    rows = [[name, str(len(each)), f"{len(each) / len(pairs):.1%}"] for name, each in met.items()]
    print_table(["Inference", f"Of {len(pairs)} recipes", "Share"], rows)
    for name in ("longer than the label", "freezes, against the label") if listing else ():
        for label, found in met[name]:
            print(f"{name}: {label.title}: {found.days} days, labelled {label.keeps_days}")


if __name__ == "__main__":
    main()
