"""Off-policy estimates on a real shop's logs, beside the CTR that each policy really had.

    python -m benchmarks.off_policy_bandit

The data is ZOZO's Open Bandit Dataset (Saito, Aihara, Matsutani and Narita, 2020): a random policy and
Thompson sampling ran side by side. Each policy's probabilities are the shares in its own log.
"""

from collections import Counter

from benchmarks.support import data_path, print_table
from evaluation.off_policy.files import report_on_files
from evaluation.off_policy.text import figures
from mealplanner.tabular import Column, Source, open_table

POLICIES = {"bts": "Thompson sampling", "random": "Random"}


def shares_in(log) -> Source:
    pairs = Counter(cells for _, cells in open_table(log, [Column("item_id"), Column("position")]))
    places = Counter(position for _, position in pairs.elements())
    rows = "".join(f"{item},{place},{count / places[place]}\n" for (item, place), count in pairs.items())
    return Source.of_bytes("target.csv", f"item_id,position,probability\n{rows}".encode())


def main() -> None:
    logs = {name: data_path(f"bandit/{name}.csv") for name in POLICIES}
    others = dict(zip(POLICIES, reversed(POLICIES), strict=True))
    reports = {name: report_on_files(logs[others[name]], shares_in(logs[name])) for name in POLICIES}
    rows = []
    for name, report in reports.items():
        shown = [*figures(report)[:3], figures(reports[others[name]])[3]]
        cells = [f"{value} ({interval})" for _, value, interval in shown]
        rows.append(
            [POLICIES[name], POLICIES[others[name]], *cells, f"{report['effective_sample_size']:,.0f}"]
        )
    print_table(["Target", "From the log of", "IPS", "SNIPS", "DR", "Its real CTR", "Effective rows"], rows)


if __name__ == "__main__":
    main()
