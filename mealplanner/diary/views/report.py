from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary.report import report
from mealplanner.diary.views.period import asked_summary


@require_safe
@never_cache
def report_page(request: UserRequest) -> HttpResponse:
    summary, context = asked_summary(request)
    status = 400 if context["problem"] else 200
    return render(request, "diary/report.html", context | report(summary, request.user), status=status)
