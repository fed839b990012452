"""The pages of data sets."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from evaluation.offline import EvaluationError
from evaluation.runs import data_sets, exports
from evaluation.runs.forms import SimulationForm, SnapshotForm, UploadForm
from evaluation.runs.models import DataSet
from evaluation.runs.overviews import data_set_charts
from evaluation.runs.views.shared import researcher_only, work_context
from mealplanner.accounts.requests import UserRequest

_DATA_SETS = DataSet.objects.filter(deleted_at=None).select_related("job", "owner")


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def index(request: UserRequest) -> HttpResponse:
    kind = request.POST.get("kind", DataSet.Kind.UPLOAD) if request.method == "POST" else None
    upload = UploadForm(request.POST, request.FILES) if kind == DataSet.Kind.UPLOAD else UploadForm()
    simulation = SimulationForm(request.POST if kind == DataSet.Kind.SIMULATED else None)
    snapshot = SnapshotForm(request.POST if kind == DataSet.Kind.LIVE else None, auto_id="snapshot-%s")
    if snapshot.is_valid():
        try:
            return redirect(data_sets.snapshot(request.user, **snapshot.cleaned_data))
        except EvaluationError as error:
            snapshot.add_error("zeta", str(error))
    if simulation.is_valid():
        return redirect(data_sets.simulated(request.user, simulation.cleaned_data["seed"]))
    if upload.is_valid():
        try:
            return redirect(data_sets.upload(request.user, **upload.cleaned_data))
        except EvaluationError as error:
            upload.add_error(None, str(error))
    page = Paginator(_DATA_SETS.filter(tracking=False), 30).get_page(request.GET.get("page"))
    context = {"page": page, "upload": upload, "snapshot": snapshot, "simulation": simulation}
    return render(request, "runs/data_sets.html", context)


@require_safe
@researcher_only
def detail(request: UserRequest, pk: int) -> HttpResponse:
    data_set = get_object_or_404(_DATA_SETS, pk=pk)
    context = work_context(request, data_set) | {
        "data_set": data_set,
        "summary": data_set.summary,
        "charts": data_set_charts(data_set) if data_set.finished_at else [],
        "runs": data_set.runs.filter(deleted_at=None).select_related("job").defer("report")[:50],
    }
    return render(request, "runs/data_set.html", context)


@require_safe
@researcher_only
def export(request: UserRequest, pk: int) -> HttpResponse:
    data_set = get_object_or_404(_DATA_SETS.exclude(finished_at=None), pk=pk)
    caption = (
        f"{data_set.name}{' (simulated data)' * data_set.simulated}, data {data_set.summary['hash'][:12]}."
    )
    return exports.svg_file(
        data_set_charts(data_set), f"data-set-{pk}", caption, request.GET.get("chart", "")
    )
