from typing import Any

from evaluation.studies.models import Reply
from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import exports


@exports("questionnaire-answers")
def _answers(user: User) -> list[dict[str, Any]]:
    return [
        {
            "study": reply.questionnaire.experiment.name,
            "questionnaire": reply.questionnaire.title,
            "time": reply.time,
            "answers": [
                {"question": question["text"], "answer": answer}
                for question, answer in zip(reply.questionnaire.questions, reply.answers, strict=True)
            ],
        }
        for reply in Reply.objects.filter(participant__user=user).select_related("questionnaire__experiment")
    ]
