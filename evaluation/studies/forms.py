from collections.abc import Mapping
from typing import Any

from django import forms
from django.core import signing

from evaluation.studies.answering import LONGEST_ANSWER
from evaluation.studies.models import LIKERT, Questionnaire, Questions, version_of
from evaluation.studies.writing import MOST_QUESTIONS

_KINDS = {"statements": "likert", "open_questions": "text"}
_SALT = "questions-shown"
_LABELS = {str(score): label for score, label in enumerate(LIKERT, 1)}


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
    """Its page sends back the questions that it showed, since they may be reworded while it is open."""

    def __init__(self, questionnaire: Questionnaire, *args: Any) -> None:
        super().__init__(*args)
        self.questions: Questions = questionnaire.questions
        for number, question in enumerate(self.questions, 1):
            if question["kind"] == "likert":
                field: forms.Field = forms.TypedChoiceField(
                    choices=list(enumerate(LIKERT, 1)), coerce=int, widget=forms.RadioSelect
                )
            else:
                field = forms.CharField(max_length=LONGEST_ANSWER, widget=forms.Textarea({"rows": 3}))
            field.label, field.required = question["text"], False
            self.fields[f"answer_{number}"] = field
        self.set_aside: list[tuple[str, str]] = []  # questions that are no longer asked, with their answers

    def answers(self) -> list[object]:
        return [self.cleaned_data[name] for name in self.fields]

    def signed_questions(self) -> str:
        return signing.dumps(self.questions, salt=_SALT, compress=True)

    def version_sent(self) -> str | None:
        shown = _questions_sent(self.data)
        return version_of(shown) if shown else None

    @classmethod
    def reworded(cls, questionnaire: Questionnaire, sent: Mapping[str, Any]) -> "ReplyForm":
        """The new questions, filled in with what was sent for the old.

        An answer follows its own question. Typed words also move to a new open question, to be edited. A
        score never does: the new statement may say the opposite.
        """
        form = cls(questionnaire)
        free = dict(zip(form.fields, form.questions, strict=True))
        shown = _questions_sent(sent) or [
            {"text": f"Question {number}", "kind": ""} for number in range(1, MOST_QUESTIONS + 1)
        ]
        changed = []
        for number, question in enumerate(shown, 1):
            answer = sent.get(f"answer_{number}", "").strip()
            if same := next((name for name in free if free[name] == question), None):
                form.initial[same] = answer
                del free[same]
            else:
                changed.append((question, answer))
        open_questions = (name for name in free if free[name]["kind"] == "text")
        for question, answer in changed:
            if question["kind"] == "text" and (name := next(open_questions, None)):
                form.initial[name] = answer
            if answer:
                is_score = question["kind"] == "likert"
                form.set_aside.append((question["text"], _LABELS.get(answer, answer) if is_score else answer))
        for name in free:
            form.fields[name].help_text = "This question is new or reworded."
        return form


def _questions_sent(sent: Mapping[str, Any]) -> Questions:
    try:
        questions: Questions = signing.loads(sent.get("questions", ""), salt=_SALT)
    except signing.BadSignature:
        return []
    return questions
