"""Schemathesis, against this project's own schema on a server that the test starts."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.conf import settings
from support.journeys import plan_a_day
from support.servers import HANG_GUARD

pytest.importorskip("schemathesis", reason="Schemathesis is not installed: run scripts/setup --ci")
pytestmark = pytest.mark.processes

EXAMPLES = os.environ.get("MEALPLANNER_TEST_EXAMPLES", "10")
LATEST_BACKUP = max((Path(__file__).parent / "backups").glob("*.zip"))
# Most generated dates and ids are 404s. These exist in the backup, so generated bodies reach the code too.
REAL_PATHS = """
[parameters]
"path.day" = "2026-03-02"
"path.monday" = "2026-03-02"
"path.id" = 1

# Each shares its serializer, and so its hundreds of edge cases, with the POST that makes the thing.
[[operations]]
include-method = "PUT"
include-path-regex = "/(packaged-foods|recipes|experiments)/[{]id[}]/$"
phases.coverage.enabled = false
"""
# Where the path finds nothing, the many edge cases of a body would all be 404s.
NO_BODIES = """
[[operations]]
include-method = ["POST", "PUT", "PATCH"]
phases.coverage.enabled = false
"""


def fuzz(site, token, config, **choices):
    (site.folder / "schemathesis.toml").write_text(config)
    options = {
        "--header": f"Authorization: Token {token}",
        "--checks": "not_a_server_error",
        "--phases": "coverage,fuzzing",
        "--max-examples": EXAMPLES,
        "--seed": "0",
        "--request-timeout": HANG_GUARD,
        "--suppress-health-check": "all",
        "--exclude-name": "DELETE /api/v1/tokens/{id}/",  # It would revoke the token in use.
    } | {f"--{name.replace('_', '-')}": value for name, value in choices.items()}
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/schema/", "--no-color"]
    done = subprocess.run(
        command + [f"{name}={value}" for name, value in options.items()],
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    print(done.stdout[-12000:], done.stderr[-2000:], site.processes["web"].output()[-12000:])
    assert done.returncode == 0
    assert "Rate limited" not in done.stdout
    assert site.api(token)("GET", "account/")["role"] == "admin"


def web_alone(site):
    """With no worker: the jobs that requests queue would take more time than the requests."""
    unlimited = {f"MEALPLANNER_LIMIT_{name.upper()}": "off" for name in settings.RATE_LIMITS}
    site.launch("web", "web", "--port", site.port, "--processes", 1, **unlimited)
    return site.wait_until_ready()


def test_no_date_or_id_gets_a_server_error(new_site, prepared, redis):
    site = web_alone(prepared(new_site(REDIS_URL=redis.url)))
    token = site.create_user("ada", "admin")
    plan_a_day(site.api(token))
    fuzz(site, token, NO_BODIES, include_path_regex="[{]")


def test_no_body_or_query_gets_a_server_error(new_site, prepared, postgresql, redis):
    site = prepared(new_site(DATABASE_URL=postgresql.url, REDIS_URL=redis.url))
    site.run("restore", LATEST_BACKUP)
    token = site.python("""
User.objects.filter(pk=1).update(role="admin")
print(json.dumps(ApiToken.issue(User.objects.get(pk=1), "Test")[1]))""")
    # What is deleted first could not be tested after.
    fuzz(web_alone(site), token, REAL_PATHS, exclude_method="DELETE")
