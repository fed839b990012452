from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.wording import listed
from mealplanner.plans import notices, undoing
from mealplanner.plans.undo_views import announce
from mealplanner.web.redirects import local_path


@require_POST
def answer_notices(request: UserRequest) -> HttpResponse:
    back = local_path(request.POST.get("next", "")) or "/"
    if "bring_back" not in request.POST:
        notices.put_away(request.user, request.POST.get("keys", "").split())
        return redirect(back)
    try:
        with undoing.recording(request.user) as change:
            restored = notices.bring_back(request.user, request.POST["bring_back"].split())
            change.what = f"Brought back {listed([entry.title for entry in restored])}"
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    return announce(request, change, f"{change.what}.", back)
