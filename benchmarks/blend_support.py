"""What the recommender's benchmarks share."""

import re
from pathlib import Path

import numpy as np

from recommender.algorithms.data import Profile


def memory_mb(field):
    """This process's resident memory: "VmRSS" now, "VmHWM" at its peak. NaN outside Linux."""
    status = Path("/proc/self/status")
    return int(re.search(rf"{field}:\s*(\d+)", status.read_text())[1]) / 1024 if status.exists() else np.nan


def profiles(dataset, count):
    """People with five ratings or more, a minute after the last rating of all."""
    rows = dataset.interactions
    now = float(rows.times.max()) + 60
    users = np.random.default_rng(0).choice(
        np.flatnonzero(np.bincount(rows.users) >= 5), count, replace=False
    )
    histories = ((user, rows.take(rows.users == user)) for user in users.tolist())
    return [Profile(own.items, own.values, own.times, user, now) for user, own in histories]


def quality(report, *metrics):
    """A row for each algorithm: every metric, and how far `blend` is ahead on it in a paired comparison."""
    rows = {result.algorithm: [result.algorithm] for result in report}
    for metric in metrics:
        leads = {}
        for pair in report.compare(metric):
            if "blend" in (pair.algorithm, pair.against):
                sign, other = (1, pair.against) if pair.algorithm == "blend" else (-1, pair.algorithm)
                low, high = sorted(sign * end for end in pair.interval)
                leads[other] = f"{sign * pair.difference:+.4f} ({low:+.4f} to {high:+.4f})"
        for result in report:
            figure = "{:.4f} ({:.4f}–{:.4f})".format(result.metrics[metric], *result.intervals[metric])
            rows[result.algorithm] += [figure, leads.get(result.algorithm, "")]
    return rows
