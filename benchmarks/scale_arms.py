"""Memory with several `blend` arms at 230,000 recipes, beside that with one. Synthetic data; Linux only.

python -m benchmarks.scale_arms

Each server answers every arm, takes up retrained models, and follows a new recipe. Exits with 1 if a process
passed 1 GB.
"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.install import Client, Install, scratch_install
from benchmarks.scale import SIZES, fill, peak_megabytes, retrain, search_milliseconds
from benchmarks.suggestions import DAY, DIET, suggestions
from benchmarks.support import print_table

ARMS = ["blend", "blend:without=kin", "blend:without=trend", "blend:examples=0"]
MOST_MIB = 1e9 / 2**20


def run_experiment(install: Install, specs: list[str]) -> list[str]:
    """Gives a dieter's token for each arm. It is started by its row, which queues no offline evaluation."""
    code = f"""
import secrets
Experiment.objects.update(status="ended", holds_panel=None)
arms = [dict(name=str(place), algorithm=spec, weight=1) for place, spec in enumerate({specs!r})]
running = dict(status="running", holds_panel=True, started_at=timezone.now())
experiment = Experiment.objects.create(name=secrets.token_hex(4), arms=arms, **running)
for place in range(len(arms)):
    user = User.objects.create(username=secrets.token_hex(4))
    Participant.objects.create(experiment=experiment, user=user, first_arm=place, enrolled_at=timezone.now())
    print(ApiToken.issue(user, "Benchmark")[1])"""
    return install.run("shell", "-v0", "-c", f"from django.utils import timezone{code}").split()


def plan(clients: list[Client]) -> None:
    for _ in range(4):
        for client in clients:
            recipe = suggestions(client)[0]["recipe"]["id"]
            client.call("PUT", f"recipes/{recipe}/rating/", {"value": 5})


def figures_of(install: Install, specs: list[str], processes: int) -> dict[str, float]:
    tokens = run_experiment(install, specs)
    install.run("retrain")
    with ExitStack() as stack:
        servers = [(stack.enter_context(install.serving()), install.server_pid) for _ in range(processes)]
        clients = [Client(port, token) for port, _ in servers for token in tokens]
        for client, spec in zip(clients, specs * processes, strict=True):
            client.call("PUT", "diet/", DIET)
            assert client.call("GET", f"{DAY}suggestions/")["algorithm"].startswith(spec)
        for client in clients[:: len(tokens)]:
            search_milliseconds(client)
        plan(clients)
        training = retrain(install)
        for client in clients:
            client.connection.close()  # The server has hung up meanwhile.
        plan(clients)
        clients[0].call("POST", "recipes/", {"title": "Rice", "servings": 1, "ingredients": ["100 g rice"]})
        plan(clients)
        memories = [psutil.Process(pid).memory_full_info() for _, pid in servers]
        return {
            "Web process, peak RSS": max(peak_megabytes(pid) for _, pid in servers),
            "Web process, RSS at the end": max(memory.rss for memory in memories) / 2**20,
            "Web process, PSS at the end": max(memory.pss for memory in memories) / 2**20,
            "Retraining, peak RSS": training["Retraining, peak MiB"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arm", action="append", help=f"default: {' '.join(ARMS)}")
    parser.add_argument("--processes", type=int, default=2, help="web processes, between which PSS is shared")
    parser.add_argument("--keep-in", type=Path, help="a folder to reuse, as for benchmarks.scale")
    options = parser.parse_args()
    arms, size = options.arm or ARMS, SIZES[-1]
    with scratch_install(options.keep_in and options.keep_in / str(size[0])) as install:
        fill(install, size)
        one, several = (figures_of(install, specs, options.processes) for specs in (arms[:1], arms))
    rows = [[name, f"{one[name]:,.0f}", f"{several[name]:,.0f}"] for name in one]
    print(f"{size[0]:,} synthetic recipes, {options.processes} web processes. 1 GB is {MOST_MIB:.0f} MiB.\n")
    print_table(["MiB", "1 arm", f"{len(arms)} arms"], rows)
    sys.exit(max(several.values()) > MOST_MIB)


if __name__ == "__main__":
    main()
