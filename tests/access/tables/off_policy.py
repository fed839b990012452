from evaluation.off_policy.models import SiteEstimate

TABLE = """
researcher  POST        /research/off-policy/estimate/
researcher  GET,POST    /research/off-policy/files/
researcher  POST        /api/v1/off-policy/report/
researcher  GET,POST    /api/v1/off-policy/estimates/
"""


def objects(people):
    return {"site_estimate": SiteEstimate.objects.create(algorithm="cb").pk}
