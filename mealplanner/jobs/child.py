"""The process in which a job runs: `python -m mealplanner.jobs.child ID ATTEMPT`."""

import os
import sys
import threading

import django


def _exit_with_parent() -> None:
    """The worker holds the other end of standard input, which closes however the worker ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(job_id: int, attempt: int) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    from mealplanner.jobs.models import Job
    from mealplanner.jobs.runner import execute
    from mealplanner.restore_gate import using_data

    with using_data():
        if job := Job(pk=job_id, attempt=attempt).this_attempt().first():
            execute(job)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
