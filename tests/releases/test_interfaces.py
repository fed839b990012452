"""All that a release offered to programs is still there, in a shape that they can use."""

import tomllib

from releases import accepted, api_schema, interfaces, python_names
from releases.recorded import RELEASES, ROOT

import mealplanner


def check(offered, look_up, breaks, on_purpose):
    found = {
        f"{name} {problem}"
        for release in RELEASES
        for name, shape in offered(release).items()
        for problem in breaks(shape, look_up(name))
    }
    expected = set().union(*on_purpose.values())
    assert not found - expected, "\n".join(sorted(found - expected))
    assert not expected - found, "These are accepted, but no longer so."


def test_python_names_keep_their_shapes():
    check(lambda release: release.read("python"), python_names.shape_of, python_names.breaks, accepted.PYTHON)


def test_the_api_keeps_its_schema():
    now = api_schema.operations(api_schema.describe())
    check(
        lambda release: api_schema.operations(release.read("openapi")),
        now.get,
        api_schema.breaks,
        accepted.API,
    )


def test_routes_commands_settings_tasks_and_jobs_keep_their_names():
    check(
        lambda release: release.read("interfaces"),
        interfaces.describe().get,
        interfaces.breaks,
        accepted.OTHERS,
    )


def test_the_package_and_the_program_give_one_version():
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == mealplanner.__version__
    )
    assert RELEASES[0].version == "0.1.0"
