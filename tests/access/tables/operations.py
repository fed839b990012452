from mealplanner.jobs.models import Job

TABLE = """
public          GET   /healthz
public          GET   /readyz
admin           GET   /metrics
admin           GET   /status/
public          GET   /api/v1/schema/
public          GET   /api/v1/docs/
signed-in       GET   /jobs/
owner-or-admin  GET   /jobs/{job}/
owner-or-admin  POST  /jobs/{job}/cancel/
owner-or-admin  POST  /jobs/{job}/retry/
owner-or-admin  GET   /api/v1/jobs/{job}/
owner-or-admin  POST  /api/v1/jobs/{job}/cancel/
admins-object   GET   /jobs/{site_job}/
"""


def objects(people):
    return {
        "job": Job.objects.create(kind="import", owner=people.owner).pk,
        "site_job": Job.objects.create(kind="retrain", status="failed").pk,
    }
