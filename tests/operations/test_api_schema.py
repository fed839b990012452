"""Schemathesis, against this project's own schema on a server that the test starts."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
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
"""


@pytest.mark.parametrize(
    ("database", "config"), [("sqlite", ""), ("postgresql", REAL_PATHS)], ids=["any paths", "real paths"]
)
def test_no_request_gets_a_server_error(new_site, prepared, database, config, request):
    url = request.getfixturevalue("postgresql").url if database == "postgresql" else ""
    site = new_site(DATABASE_URL=url)
    if config:
        site.run("restore", LATEST_BACKUP)
        site.python("User.objects.filter(username='ada').update(role='admin')")
        token = site.serve().python("print(json.dumps(ApiToken.issue(User.objects.get(pk=1), 'Test')[1]))")
    else:
        token = prepared(site).serve().create_user("ada", "admin")
        plan_a_day(site.api(token))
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
    }
    if config:
        options["--exclude-method"] = "DELETE"  # What is deleted first could not be tested after.
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/schema/", "--no-color"]
    done = subprocess.run(
        command + [f"{name}={value}" for name, value in options.items()],
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    print(done.stdout[-12000:], done.stderr[-2000:], site.processes["web"].output()[-12000:])
    assert done.returncode == 0
    assert site.api(token)("GET", "account/")["role"] == "admin"
