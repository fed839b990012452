from typing import Any

from rest_framework import serializers

from evaluation.offline.settings import PROTOCOLS
from evaluation.runs.models import DataSet, Run

_WORK_FIELDS = ("id", "name", "status", "error", "percent", "created_at", "finished_at")


class _Progress(serializers.Serializer[Any]):
    status = serializers.CharField(read_only=True, help_text="queued, running, done, failed or cancelled")
    error = serializers.CharField(read_only=True)
    percent = serializers.IntegerField(source="job.percent", read_only=True, allow_null=True)


class OfflineDataSetSerializer(_Progress, serializers.ModelSerializer[DataSet]):
    simulated = serializers.BooleanField(read_only=True)

    class Meta:
        model = DataSet
        fields = (*_WORK_FIELDS, "kind", "simulated", "summary")


class NewOfflineDataSetSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(DataSet.Kind.choices)
    name = serializers.CharField(max_length=120, default="", allow_blank=True)
    seed = serializers.IntegerField(min_value=0, max_value=2**32 - 1, default=0, help_text="Of a simulation")
    ratings = serializers.FileField(max_length=200, required=False)
    recipes = serializers.FileField(max_length=200, required=False)
    resolve_foods = serializers.BooleanField(default=False)
    skip_bad_rows = serializers.BooleanField(default=False)
    date_order = serializers.ChoiceField(["day-first", "month-first"], required=False)
    test = serializers.FileField(max_length=200, required=False, help_text="For the protocol split")
    implicit = serializers.BooleanField(default=False, help_text="Read every row as a plain interaction")
    zeta = serializers.CharField(
        max_length=200, default="", allow_blank=True, help_text="What events are worth: eaten=5,planned=3"
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs["kind"] == DataSet.Kind.UPLOAD) != ("ratings" in attrs):
            raise serializers.ValidationError(
                {"ratings": "Send this file with the kind 'upload', and only then."}
            )
        if attrs["kind"] != DataSet.Kind.UPLOAD:
            for name in filter(attrs.get, ("test", "implicit")):
                raise serializers.ValidationError({name: "This goes only with the kind 'upload'."})
        if attrs["kind"] == DataSet.Kind.SIMULATED and attrs["zeta"]:
            raise serializers.ValidationError({"zeta": "The simulation has only ratings, and no events."})
        return attrs


class OfflineRunSerializer(_Progress, serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields: tuple[str, ...] = (
            *_WORK_FIELDS,
            "data_set",
            "protocol",
            "algorithms",
            "options",
            "sweep",
            "tracking",
        )


class OfflineRunReportSerializer(OfflineRunSerializer):
    class Meta(OfflineRunSerializer.Meta):
        fields = (*OfflineRunSerializer.Meta.fields, "report")


class OfflineSweepSerializer(serializers.Serializer[Any]):
    parameter = serializers.CharField(max_length=60)
    values = serializers.ListField(child=serializers.CharField(max_length=40), max_length=40)


class NewOfflineRunSerializer(serializers.Serializer[Any]):
    data_set = serializers.PrimaryKeyRelatedField(
        queryset=DataSet.objects.filter(deleted_at=None), pk_field=serializers.IntegerField(max_value=2**62)
    )
    protocol = serializers.ChoiceField(PROTOCOLS)
    algorithms = serializers.ListField(child=serializers.CharField(max_length=200), max_length=40)
    options = serializers.DictField(
        required=False,
        help_text='Those of evaluate(), such as {"k": 20, "start": "2012-04-02", "established": 5, '
        '"seeds": 3, "tune": true, "as_served": true, "diet": {"exclude": ["peanut"]}, "metrics": ["mine"]}',
    )
    sweep = OfflineSweepSerializer(required=False)
    name = serializers.CharField(max_length=120, required=False, allow_blank=True)
