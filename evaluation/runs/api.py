"""Data sets and runs over HTTP, for researchers."""

from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.serializers import BaseSerializer

from evaluation.offline import EvaluationError
from evaluation.runs import data_sets, exports, runner, serializers
from evaluation.runs.models import DataSet, Run, Work
from mealplanner.accounts.permissions import IsResearcher
from mealplanner.accounts.requests import user_of
from mealplanner.jobs.queue import cancel

_Work = TypeVar("_Work", bound=Work)


class _WorkViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[_Work]
):
    permission_classes = [IsResearcher]
    lookup_value_regex = "[0-9]{1,15}"

    def handle_exception(self, exc: Exception) -> Response:
        explained = ValidationError({"detail": str(exc)}) if isinstance(exc, EvaluationError) else exc
        return super().handle_exception(explained)

    def perform_destroy(self, instance: Any) -> None:
        runner.delete(self.own(instance))

    def own(self, work: _Work) -> _Work:
        if not work.may_be_changed_by(user_of(self.request)):
            raise PermissionDenied("Only the researcher who made this, or an admin, can change it.")
        return work

    def created(self, work: _Work) -> Response:
        return Response(self.get_serializer(work).data, status.HTTP_201_CREATED)


@extend_schema(tags=["offline evaluation"])
class DataSets(_WorkViewSet[DataSet]):
    """Ratings frozen for evaluation. A new one is ready when its status is `done`."""

    queryset = DataSet.objects.filter(deleted_at=None).select_related("job")
    serializer_class = serializers.OfflineDataSetSerializer
    parser_classes = [*viewsets.GenericViewSet.parser_classes, MultiPartParser]

    @extend_schema(request=serializers.NewOfflineDataSetSerializer)
    def create(self, request: Request) -> Response:
        given, owner = _valid(serializers.NewOfflineDataSetSerializer(data=request.data)), user_of(request)
        kind, seed = given.pop("kind"), given.pop("seed")
        if kind == DataSet.Kind.UPLOAD:
            return self.created(data_sets.upload(owner, **given))
        if kind == DataSet.Kind.SIMULATED:
            return self.created(data_sets.simulated(owner, seed, given["name"]))
        return self.created(data_sets.snapshot(owner, given["name"], given["zeta"]))


@extend_schema(tags=["offline evaluation"])
class Runs(_WorkViewSet[Run]):
    """Offline runs. `report` is what the evaluate command prints, once the status is `done`."""

    queryset = Run.objects.filter(deleted_at=None).select_related("job", "data_set")

    def get_queryset(self) -> QuerySet[Run]:
        return super().get_queryset().defer("report") if self.action == "list" else super().get_queryset()

    def get_serializer_class(self) -> type[BaseSerializer[Run]]:
        return (
            serializers.OfflineRunSerializer
            if self.action == "list"
            else serializers.OfflineRunReportSerializer
        )

    @extend_schema(request=serializers.NewOfflineRunSerializer)
    def create(self, request: Request) -> Response:
        given = _valid(serializers.NewOfflineRunSerializer(data=request.data))
        return self.created(runner.start_run(**given, owner=user_of(request)))

    @extend_schema(request=None, responses={201: serializers.OfflineRunReportSerializer})
    @action(["POST"], detail=True)
    def repeat(self, request: Request, pk: str) -> Response:
        return self.created(runner.repeat(self.get_object(), user_of(request)))

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        run = self.own(self.get_object())
        if run.job:
            cancel(run.job)
        return Response(self.get_serializer(run).data)

    @extend_schema(
        parameters=[
            OpenApiParameter("chart", description="One chart of the SVG, such as mae or recall"),
            OpenApiParameter("metric", many=True, description="The columns of an md or tex table"),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(["GET"], detail=True, url_path=f"export/(?P<kind>{'|'.join(exports.KINDS)})")
    def export(self, request: Request, pk: str, kind: str) -> HttpResponseBase:
        """`md` and `tex` are tables for a paper. `lists` and `per-user` are CSV."""
        query = request.query_params
        return exports.export_run(self.get_object(), kind, query.get("chart", ""), query.getlist("metric"))


def _valid(serializer: BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


_router = SimpleRouter()
_router.register("offline/data-sets", DataSets, basename="offline-data-set")
_router.register("offline/runs", Runs, basename="offline-run")
urlpatterns = _router.urls
