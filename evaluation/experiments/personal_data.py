from evaluation.experiments.models import Participant
from evaluation.experiments.participation import outdate_reports
from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion


@before_deletion
def _leave_results(user: User) -> None:
    for experiment_id in Participant.objects.filter(user=user).values_list("experiment_id", flat=True):
        outdate_reports(experiment_id)
