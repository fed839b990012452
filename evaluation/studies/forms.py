from typing import Any

from django import forms

from evaluation.studies.answering import LONGEST_ANSWER
from evaluation.studies.models import LIKERT, Questionnaire

_KINDS = {"statements": "likert", "open_questions": "text"}


class QuestionnaireForm(forms.Form):
    title = forms.CharField(max_length=120)
    phase = forms.ChoiceField(
        label="When",
        choices=Questionnaire.Phase.choices,
        widget=forms.RadioSelect,
        help_text="Before: in a person's first two days. After: for 30 days from the end.",
    )
    after_days = forms.IntegerField(
        label="For “during”: days in an arm before it is asked",
        min_value=0,
        max_value=365,
        help_text="A crossover asks it again in every period.",
    )
    statements = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="One a line. People answer from 1, strongly disagree, to 5, strongly agree.",
    )
    open_questions = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line. People answer in their own words.",
    )

    @staticmethod
    def values_of(questionnaire: Questionnaire) -> dict[str, Any]:
        lines = {
            name: "\n".join(
                question["text"] for question in questionnaire.questions if question["kind"] == kind
            )
            for name, kind in _KINDS.items()
        }
        return {name: getattr(questionnaire, name) for name in ("title", "phase", "after_days")} | lines

    def questionnaire_fields(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        lines = [
            (line.strip(), kind) for name, kind in _KINDS.items() for line in given.pop(name).splitlines()
        ]
        return given | {"questions": [{"text": text, "kind": kind} for text, kind in lines if text]}


class ReplyForm(forms.Form):
    def __init__(self, questionnaire: Questionnaire, *args: Any) -> None:
        super().__init__(*args)
        for number, question in enumerate(questionnaire.questions, 1):
            if question["kind"] == "likert":
                field: forms.Field = forms.TypedChoiceField(
                    choices=list(enumerate(LIKERT, 1)), coerce=int, widget=forms.RadioSelect
                )
            else:
                field = forms.CharField(max_length=LONGEST_ANSWER, widget=forms.Textarea({"rows": 3}))
            field.label, field.required = question["text"], False
            self.fields[f"answer_{number}"] = field

    def answers(self) -> list[object]:
        return [self.cleaned_data[name] for name in self.fields]
