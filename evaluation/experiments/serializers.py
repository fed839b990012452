from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from evaluation.experiments import design
from evaluation.experiments.models import HISTORY_DAYS, Experiment
from evaluation.online.metrics import DECIDING_METRICS
from evaluation.online.robots import LEAVE_OUT
from evaluation.online.sample_size import Assumptions
from evaluation.online.windows import DEFAULT_WINDOW

_ASSUMED = Assumptions()


class ArmSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    algorithm = serializers.CharField(
        allow_null=True,
        help_text="Such as cf:neighbours=50 or cb+varied. Null shows no panel. "
        "An arm that names no reranker gets the same one as the others.",
    )
    weight = serializers.FloatField(default=1)
    length = serializers.IntegerField(
        required=False, allow_null=True, help_text="Of the list, if the arm sets it."
    )
    reasons = serializers.BooleanField(required=False, help_text="False hides why each recipe is suggested.")
    stars = serializers.BooleanField(required=False, help_text="True shows the predicted stars.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return dict(instance)


class AssumptionsSerializer(serializers.Serializer[Any]):
    baseline = serializers.FloatField(default=_ASSUMED.baseline, help_text="The control's rate.")
    lift = serializers.FloatField(
        default=_ASSUMED.lift, help_text="The relative change that is worth finding."
    )
    per_person = serializers.FloatField(default=_ASSUMED.per_person, help_text="The mean number of lists.")
    activity_spread = serializers.FloatField(
        default=_ASSUMED.activity_spread, help_text="Its deviation over its mean."
    )
    correlation = serializers.FloatField(
        default=_ASSUMED.correlation, help_text="Between one person's outcomes."
    )


class SampleSizeSchema(serializers.Serializer[Any]):
    people = serializers.IntegerField()
    per_arm = serializers.ListField(child=serializers.IntegerField())
    fixed_horizon = serializers.IntegerField(
        allow_null=True, help_text="What a test that is read only once would need. Null for interleaving."
    )


class ExperimentSerializer(serializers.Serializer[Experiment]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=120)
    description = serializers.CharField(
        max_length=2000, allow_blank=True, default="", help_text="What people are told."
    )
    kind = serializers.ChoiceField(
        Experiment.Kind.choices, default=Experiment.Kind.AB, help_text="A crossover is ab with period_days."
    )
    arms = ArmSerializer(many=True)
    control = serializers.CharField(
        required=False, allow_blank=True, help_text="An arm's name. By default the first, whatever its case."
    )
    history_days = serializers.IntegerField(
        min_value=0,
        max_value=design.LONGEST_HISTORY_DAYS,
        default=HISTORY_DAYS,
        help_text="How far before the start CUPED looks. 0 turns it off.",
    )
    enrolment = serializers.ChoiceField(Experiment.Enrolment.choices, default=Experiment.Enrolment.CONSENT)
    period_days = serializers.IntegerField(
        min_value=1,
        max_value=design.LONGEST_PERIOD_DAYS,
        allow_null=True,
        default=None,
        help_text="Of a crossover.",
    )
    metric = serializers.ChoiceField(DECIDING_METRICS, default="ctr")
    assumptions = AssumptionsSerializer(default=dict)
    sample_size = serializers.SerializerMethodField()
    status = serializers.CharField(read_only=True, help_text="draft, running, paused or ended")
    simulated = serializers.BooleanField(read_only=True)
    started_at = serializers.DateTimeField(read_only=True, allow_null=True)
    ended_at = serializers.DateTimeField(read_only=True, allow_null=True)

    @extend_schema_field(SampleSizeSchema)
    def get_sample_size(self, experiment: Experiment) -> dict[str, Any]:
        return vars(design.needed(experiment))

    def create(self, validated_data: dict[str, Any]) -> Experiment:
        return design.save_design(design.draft(self.context["request"].user), **validated_data)

    def update(self, instance: Experiment, validated_data: dict[str, Any]) -> Experiment:
        return design.save_design(instance, **validated_data)


class PromotionSerializer(serializers.Serializer[Any]):
    arm = serializers.CharField()


class PromotedSerializer(ExperimentSerializer):
    warnings = serializers.SerializerMethodField(help_text="Why the results may not support this choice.")

    def get_warnings(self, experiment: Experiment) -> list[str]:
        return list(self.context["warnings"])


class ReportQuery(serializers.Serializer[Any]):
    window = serializers.CharField(
        default=DEFAULT_WINDOW, max_length=80, help_text="iCTR's d, such as 90s or 2h."
    )
    leave_out = serializers.ChoiceField(
        list(LEAVE_OUT),
        required=False,
        help_text="By default robots for an experiment, and nobody for files.",
    )


class FullReportQuery(ReportQuery):
    now = serializers.CharField(
        required=False, max_length=80, help_text="Windows that end after it are still open."
    )
    weights = serializers.CharField(required=False, max_length=4000, help_text="Such as a=1,b=3.")
    control = serializers.CharField(required=False, max_length=200, help_text="The arm to compare with.")


class LogFilesSerializer(FullReportQuery):
    impressions = serializers.FileField()
    events = serializers.FileField()


class SelectionQuery(serializers.Serializer[Any]):
    per_user = serializers.BooleanField(default=False, help_text="Use user-normalised recall.")
    clear = serializers.BooleanField(
        default=False, help_text="Count only experiments whose verdict names a winner."
    )
