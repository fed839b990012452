"""Prometheus metrics: the requests that this machine answered, and the state of the whole site."""

import os
from collections.abc import Iterator

from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from mealplanner.operations import vitals
from mealplanner.weeks.processes import solving


def _gauge(name: str, meaning: str, label: str, values: dict[str, float | None]) -> GaugeMetricFamily:
    """An unknown value is left out, so that no alert takes it for zero."""
    gauge = GaugeMetricFamily(f"mealplanner_{name}", meaning, labels=[label] if label else [])
    for key, value in values.items():
        if value is not None:
            gauge.add_metric([key] if label else [], value)
    return gauge


def _solves() -> dict[str, float | None]:
    line = solving.line()
    places = line.places()
    running = len(line.served(places))
    return {"running": running, "waiting": len(places) - running}


class _SiteState(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        queues = {"jobs": vitals.job_backlog(), "events": vitals.event_backlog()}
        ages = {spec: age for spec, _, age in vitals.serving_models()}
        yield _gauge(
            "broker_up", "1 while the broker answers.", "", {"": float(vitals.broker_state() == "ok")}
        )
        full = vitals.disks(vitals.database_state()).full
        yield _gauge(
            "disk_full", "1 while a folder or the database has no room.", "", {"": float(bool(full))}
        )
        yield _gauge("disk_free_bytes", "Free space for a folder.", "folder", dict(vitals.free_bytes()))
        yield _gauge("jobs", "Jobs of the last 30 days.", "status", dict(vitals.job_counts()))
        yield _gauge("solves", "Auto-plans in the line.", "state", _solves())
        yield _gauge("model_age_seconds", "Age of the model that serves.", "algorithm", ages)
        yield _gauge(
            "queue_length", "Work that waits.", "queue", {name: q.waiting for name, q in queues.items()}
        )
        yield _gauge(
            "queue_lag_seconds",
            "The longest wait.",
            "queue",
            {name: q.lag_seconds for name, q in queues.items()},
        )
        yield _gauge(
            "pulse_age_seconds",
            "Time since a worker ran beat's pulse.",
            "",
            {"": vitals.seconds_since_pulse()},
        )


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_SiteState())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return generate_latest(registry)
