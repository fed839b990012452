import pytest

DATA_SETS, RUNS = "/api/v1/offline/data-sets/", "/api/v1/offline/runs/"


@pytest.fixture
def api(api_for, researcher):
    return api_for(researcher)


def test_a_script_uploads_runs_and_exports(api, files):
    data_set = api.post(DATA_SETS, {"kind": "upload", **files}, format="multipart").json()
    body = {"data_set": data_set["id"], "protocol": "loo", "algorithms": ["cf"], "options": {"k": 5}}
    created = api.post(RUNS, body | {"sweep": {"parameter": "neighbours", "values": [2, 4]}})
    run = api.get(f"{RUNS}{created.json()['id']}/").json()
    assert (created.status_code, run["status"]) == (201, "done")
    assert [result["parameters"]["neighbours"] for result in run["report"]["results"]] == [2, 4]
    assert run["report"]["data"]["hash"] == data_set["summary"]["hash"]
    assert "Recall by β" in api.get(f"{RUNS}{run['id']}/export/svg/?chart=beta").text
    assert "report" not in api.get(RUNS).json()["results"][0]


def test_a_waiting_run_can_be_cancelled(api, data_set, settings):
    settings.JOBS_RUN_INLINE = False
    run = api.post(RUNS, {"data_set": data_set.pk, "protocol": "loo", "algorithms": ["cf"]}).json()
    assert (run["status"], api.post(f"{RUNS}{run['id']}/cancel/").json()["status"]) == ("queued", "cancelled")


@pytest.mark.parametrize(
    "change",
    [
        {"algorithms": ["svd"]},
        {"algorithms": []},
        {"data_set": 10**30},
        {"data_set": -(10**30)},
        {"options": {"protocol": "kfold"}},
        {"options": {"cls": 1}},
        {"options": {"k": {"a": 1}}},
        {"options": {"beta": 10**400}},
        {"options": {"history": []}},
        {"protocol": "replay", "options": {"start": "9999-12-31T23:59:59-10:00"}},
    ],
)
def test_a_bad_run_is_a_400(api, data_set, change):
    body = {"data_set": data_set.pk, "protocol": "loo", "algorithms": ["cf"]}
    assert api.post(RUNS, body | change).status_code == 400


def test_an_upload_needs_its_file(api):
    assert api.post(DATA_SETS, {"kind": "upload"}).status_code == 400


def test_a_run_is_deleted_before_its_data_set(api, run):
    urls = [f"{DATA_SETS}{run.data_set.pk}/", f"{RUNS}{run.pk}/", f"{DATA_SETS}{run.data_set.pk}/"]
    assert [api.delete(url).status_code for url in urls] == [400, 204, 204]


def test_a_dieter_is_refused(api_for, owner, run):
    assert {
        api_for(owner).get(url).status_code for url in (DATA_SETS, RUNS, f"{RUNS}{run.pk}/export/csv/")
    } == {403}
