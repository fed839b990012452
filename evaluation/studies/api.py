"""Studies over HTTP: a person's own part in them, and a researcher's questionnaires."""

from typing import Any

from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evaluation.experiments import participation
from evaluation.experiments.api import valid
from evaluation.experiments.views.shared import own, readable
from evaluation.studies import answering, findings, writing
from evaluation.studies.models import Questionnaire
from evaluation.studies.status import StudyStatus, status_in, statuses
from mealplanner.accounts.permissions import IsResearcher
from mealplanner.accounts.requests import user_of


class QuestionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=writing.LONGEST_QUESTION)
    kind = serializers.RegexField("^(likert|text)$", help_text="likert (answered from 1 to 5) or text")


class QuestionnaireSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    title = serializers.CharField(max_length=120)
    phase = serializers.ChoiceField(Questionnaire.Phase.choices)
    after_days = serializers.IntegerField(
        min_value=0, max_value=365, default=7, help_text="For the phase `during`."
    )
    questions = QuestionSerializer(many=True)
    version = serializers.CharField(read_only=True, help_text="Changes with the questions.")


class StudySchema(serializers.Serializer[StudyStatus]):
    id = serializers.IntegerField(source="experiment.pk")
    name = serializers.CharField(source="experiment.name")
    description = serializers.CharField(source="experiment.description")
    state = serializers.CharField(
        help_text="invited, included (without being asked), agreed, declined or withdrawn"
    )
    is_open = serializers.BooleanField()
    questionnaires = QuestionnaireSerializer(many=True, help_text="Those that are due.")


class ReplySerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(
        child=serializers.JSONField(allow_null=True),
        max_length=writing.MOST_QUESTIONS,
        help_text="One for each question: 1 to 5, a text, or null to skip it.",
    )
    version = serializers.CharField(
        required=False,
        max_length=64,
        help_text="Of the questions that these answer. By default, those that you last fetched.",
    )


def _shown(study: StudyStatus) -> Any:
    answering.note_shown(study.due)
    return StudySchema(study).data


@extend_schema(tags=["studies"])
class MyStudies(APIView):
    @extend_schema(responses=StudySchema(many=True))
    def get(self, request: Request) -> Response:
        """The study that is open to you, and those that you were in."""
        return Response([_shown(one) for one in statuses(user_of(request))])


@extend_schema(tags=["studies"])
class Consent(APIView):
    @extend_schema(request=None, responses=StudySchema)
    def put(self, request: Request, pk: int) -> Response:
        """Agree to take part."""
        participation.take_part(self._status(pk).experiment, user_of(request), consent=True)
        return Response(_shown(self._status(pk)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Decline, or withdraw: your data leaves its results and exports."""
        participation.withdraw(self._status(pk).experiment, user_of(request))
        return Response(status=204)

    def _status(self, pk: int) -> StudyStatus:
        if study := status_in(user_of(self.request), pk):
            return study
        raise Http404("There is no such study.")


@extend_schema(tags=["studies"])
class Replies(APIView):
    @extend_schema(request=ReplySerializer, responses={204: None, 409: OpenApiTypes.OBJECT})
    def post(self, request: Request, pk: int) -> Response:
        """Answer a questionnaire that is due. If its questions have changed, 409, and nothing is stored."""
        if not (due := answering.due_one(user_of(request), pk)):
            raise Http404("No such questionnaire is due.")
        try:
            answering.reply(due, **valid(ReplySerializer, request.data))
        except answering.QuestionsChanged as changed:
            return Response({"detail": changed.messages[0]}, status=409)
        return Response(status=204)


@extend_schema(tags=["online evaluation"])
class Questionnaires(APIView):
    permission_classes = [IsResearcher]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The experiment's questionnaires, with the answers by arm."""
        return Response(
            {"questionnaires": [findings.findings(one) for one in findings.in_order(readable(pk))]}
        )

    @extend_schema(request=QuestionnaireSerializer, responses={201: QuestionnaireSerializer})
    def post(self, request: Request, pk: int) -> Response:
        new = Questionnaire(experiment=own(readable(pk), user_of(request)))
        writing.save(new, **valid(QuestionnaireSerializer, request.data))
        return Response(QuestionnaireSerializer(new).data, status=201)


@extend_schema(tags=["online evaluation"])
class Answers(APIView):
    permission_classes = [IsResearcher]

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Every answer, as pseudonymous CSV."""
        return findings.export(readable(pk))


urlpatterns = [
    path("studies/", MyStudies.as_view(), name="my-studies"),
    path("studies/<int:pk>/consent/", Consent.as_view(), name="study-consent"),
    path("questionnaires/<int:pk>/reply/", Replies.as_view(), name="questionnaire-reply"),
    path(
        "online/experiments/<int:pk>/questionnaires/", Questionnaires.as_view(), name="online-questionnaires"
    ),
    path("online/experiments/<int:pk>/answers/", Answers.as_view(), name="online-answers"),
]
