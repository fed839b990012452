import os
import shutil
import subprocess

import pytest
import yaml
from support.servers import PRODUCTION_ROLES

from benchmarks.support import ROOT

SECRETS = {
    "POSTGRES_PASSWORD": "p" * 32,
    "MEALPLANNER_SECRET_KEY": "k" * 64,
    "MEALPLANNER_URL": "https://a.example",
}


@pytest.fixture
def config(tmp_path):
    if (
        shutil.which("docker")
        and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    ):
        compose = ["docker", "compose"]
    elif shutil.which("docker-compose"):
        compose = ["docker-compose"]
    else:
        pytest.skip("Docker Compose is not installed")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def run(variables):
        (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        environment = {name: value for name, value in os.environ.items() if name not in SECRETS}
        return subprocess.run(
            [*compose, "config"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_compose_runs_the_commands_that_are_tested_and_checks_their_health(config):
    services = yaml.safe_load(config(SECRETS).stdout)["services"]
    for name, arguments in PRODUCTION_ROLES.items():
        assert services[name]["command"][: len(arguments) + 1] == ["mealplanner", *arguments]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["prepare"]
    assert all("max-size" in service["logging"]["options"] for service in services.values())


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(config, missing):
    refused = config({name: value for name, value in SECRETS.items() if name != missing})
    assert refused.returncode
    assert missing in refused.stderr
