"""Off-policy estimates over HTTP, for researchers."""

from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.experiments.api import ResearchView, uploaded_source, valid
from evaluation.off_policy import site_estimates
from evaluation.off_policy.files import report_on_files
from mealplanner.accounts.requests import user_of
from mealplanner.jobs.api import JobSerializer

_tagged = extend_schema(tags=["online evaluation"])


class PolicyFilesSerializer(serializers.Serializer[Any]):
    log = serializers.FileField(help_text="item_id,position,click,propensity[,user_id]")
    target = serializers.FileField(help_text="item_id,position,probability")


class TargetAlgorithmSerializer(serializers.Serializer[Any]):
    algorithm = serializers.CharField(help_text="Such as cb, or cf:neighbours=50+varied.")


class StoredEstimateSerializer(serializers.Serializer[Any]):
    algorithm = serializers.CharField()
    job = JobSerializer(allow_null=True)
    report = serializers.JSONField(allow_null=True, help_text="What `off_policy --algorithm` prints.")
    outdated = serializers.BooleanField(help_text="Someone has withdrawn since, so there is no report.")


@_tagged
class EstimateOnFiles(ResearchView):
    @extend_schema(request={"multipart/form-data": PolicyFilesSerializer}, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """What `off_policy` prints for a log and a target. Nothing is stored."""
        given = valid(PolicyFilesSerializer, request.data)
        return Response(report_on_files(uploaded_source(given["log"]), uploaded_source(given["target"])))


@_tagged
class SiteEstimates(ResearchView):
    @extend_schema(responses=StoredEstimateSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The newest estimate for each algorithm, on the site's own logs."""
        return Response(StoredEstimateSerializer(site_estimates.stored(), many=True).data)

    @extend_schema(request=TargetAlgorithmSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start a job that estimates an algorithm's item CTR."""
        spec = valid(TargetAlgorithmSerializer, request.data)["algorithm"]
        return Response(JobSerializer(site_estimates.request_estimate(spec, user_of(request))).data, 202)


urlpatterns = [
    path("off-policy/report/", EstimateOnFiles.as_view(), name="off-policy-report"),
    path("off-policy/estimates/", SiteEstimates.as_view(), name="off-policy-estimates"),
]
