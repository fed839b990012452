from django.db import models

from mealplanner.jobs.models import Job


class SiteEstimate(models.Model):
    """The newest estimate for an algorithm on the site's own logs. It holds totals, and no person."""

    algorithm = models.CharField(max_length=200)
    simulated = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest to be asked for
    report = models.JSONField(null=True)
    as_of = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["algorithm", "simulated"], name="one_estimate_an_algorithm")
        ]

    def __str__(self) -> str:
        return self.algorithm
