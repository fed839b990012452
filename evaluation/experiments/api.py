"""Experiments and online reports over HTTP, for researchers."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from evaluation.experiments import exports, lifecycle, offline, promotion, results, serializers
from evaluation.experiments.models import Experiment
from evaluation.experiments.views.shared import own
from evaluation.online.errors import OnlineError
from evaluation.online.report import Options, parse_now, parse_weights, report_on_files
from evaluation.online.selection import selection_recall
from mealplanner.accounts.permissions import IsResearcher
from mealplanner.accounts.requests import user_of
from mealplanner.tabular import Source, TableError
from mealplanner.tabular.source import MB

MOST_UPLOAD_BYTES = 300 * MB  # about three million impressions, which a request can wait for
_STEPS = {
    "start": lifecycle.start,
    "pause": lifecycle.pause,
    "resume": lifecycle.resume,
    "end": lifecycle.end,
}
_tagged = extend_schema(tags=["online evaluation"])


def valid(schema: type[Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = schema(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _with_options_read(given: dict[str, Any]) -> dict[str, Any]:
    readers = {"now": parse_now, "weights": parse_weights}
    return given | {name: read(given[name]) for name, read in readers.items() if name in given}


class ResearchView(APIView):
    permission_classes = [IsResearcher]

    def handle_exception(self, exc: Exception) -> Response:
        explained = isinstance(exc, OnlineError | TableError)
        return super().handle_exception(ValidationError({"detail": str(exc)}) if explained else exc)


@_tagged
class Experiments(ResearchView, viewsets.ModelViewSet[Experiment]):
    """A/B and interleaving tests on the live planner. Only a draft can be changed."""

    queryset = Experiment.objects.filter(deleted_at=None)
    serializer_class = serializers.ExperimentSerializer
    lookup_value_regex = "[0-9]{1,15}"
    http_method_names = ["get", "post", "put", "delete", "head", "options"]

    def get_object(self) -> Experiment:
        experiment = super().get_object()
        return (
            experiment if self.request.method in ("GET", "HEAD") else own(experiment, user_of(self.request))
        )

    def perform_destroy(self, instance: Experiment) -> None:
        lifecycle.delete(instance)

    @extend_schema(request=None, operation_id="online_experiments_step")
    @action(["POST"], detail=True, url_path=f"(?P<step>{'|'.join(_STEPS)})")
    def step(self, request: Request, pk: str, step: str) -> Response:
        """Start, pause, resume or end it."""
        _STEPS[step](experiment := self.get_object())
        return Response(self.get_serializer(experiment).data)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def restore(self, request: Request, pk: str) -> Response:
        """Undo its deletion, within a week."""
        experiment = own(get_object_or_404(Experiment, pk=pk), user_of(request))
        lifecycle.restore(experiment)
        return Response(self.get_serializer(experiment).data)

    @extend_schema(request=serializers.PromotionSerializer, responses=serializers.PromotedSerializer)
    @action(["POST"], detail=True)
    def promote(self, request: Request, pk: str) -> Response:
        """End it, and make an arm's algorithm the default for everyone."""
        experiment = self.get_object()
        warnings = promotion.promote(experiment, valid(serializers.PromotionSerializer, request.data)["arm"])
        return Response(serializers.PromotedSerializer(experiment, context={"warnings": warnings}).data)

    @extend_schema(parameters=[serializers.FullReportQuery], responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=True)
    def report(self, request: Request, pk: str) -> Response:
        """What `online_report` prints. `as_of` says how new it is: a job renews a large one."""
        experiment = self.get_object()
        given = _with_options_read(valid(serializers.FullReportQuery, request.query_params))
        if not experiment.started_at:
            raise OnlineError(f"{experiment} has not started, so it has no results.")
        summary = results.current_summary(experiment) or results.summarise(experiment)
        make = results.fresh_report if given.keys() & {"now", "weights", "control"} else results.report_of
        return Response(
            make(experiment, summary, **given) | {"out_of_date": results.is_out_of_date(experiment, summary)}
        )

    @extend_schema(parameters=[serializers.ReportQuery], responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(["GET"], detail=True, url_path=f"export/(?P<file>{'|'.join(exports.FILES)})")
    def export(self, request: Request, pk: str, file: str) -> HttpResponseBase:
        """Pseudonymous CSV: impressions, events, serving, people or items."""
        return exports.export(self.get_object(), file, **valid(serializers.ReportQuery, request.query_params))


@_tagged
class ReportOnFiles(ResearchView):
    @extend_schema(
        request={"multipart/form-data": serializers.LogFilesSerializer}, responses=OpenApiTypes.OBJECT
    )
    def post(self, request: Request) -> Response:
        """What `online_report` prints for two log files. Nothing is stored."""
        given = _with_options_read(valid(serializers.LogFilesSerializer, request.data))
        impressions, events = uploaded_source(given.pop("impressions")), uploaded_source(given.pop("events"))
        return Response(report_on_files(impressions, events, Options(**given)))


def uploaded_source(file: "UploadedFile[bytes]") -> Source:
    if temporary_path := getattr(file, "temporary_file_path", None):
        source = Source.of_path(temporary_path(), str(file.name))
    else:
        source = Source.of_bytes(str(file.name), file.read())
    source.refuse_over(MOST_UPLOAD_BYTES)
    return source


@_tagged
class ModelSelection(ResearchView):
    @extend_schema(parameters=[serializers.SelectionQuery], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """For each offline metric, how often it picked the online winner of a finished experiment."""
        given = valid(serializers.SelectionQuery, request.query_params)
        counted = offline.decided(offline.finished_agreements(given["per_user"]), given["clear"])
        recall = selection_recall(one.picks for one in counted)
        return Response(
            {
                "experiments": [
                    {"id": one.experiment.pk, "winner": one.leader, "clear": one.clear} for one in counted
                ],
                "recall": [
                    cell._asdict() | {"recall": value, "experiments": count}
                    for cell, (value, count) in recall.items()
                ],
            }
        )


_router = SimpleRouter()
_router.register("online/experiments", Experiments, basename="online-experiment")
urlpatterns = [
    path("online/report/", ReportOnFiles.as_view(), name="online-report"),
    path("online/model-selection/", ModelSelection.as_view(), name="online-model-selection"),
    *_router.urls,
]
