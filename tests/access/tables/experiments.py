from support.experiments import start_experiment

from evaluation.experiments import design, lifecycle
from evaluation.experiments.participation import take_part
from evaluation.studies import writing

TABLE = """
researcher  GET         /research/online/
researcher  GET,POST    /research/online/new/
researcher  POST        /research/online/estimate/
researcher  GET         /research/online/model-selection/
researcher  GET         /research/online/{running}/
researcher  POST        /research/online/{running}/update/
researcher  GET         /research/online/{running}/progress/
researcher  GET         /research/online/{running}/export/people.csv
researcher  GET         /research/online/{running}/export/events.csv
researcher  GET         /research/online/{running}/export/report.json
researcher  GET         /research/online/{running}/design/
researcher  GET,POST    /research/online/{draft}/edit/
researcher  GET,POST    /research/online/{running}/copy/
researcher  POST        /research/online/{draft}/start/
researcher  POST        /research/online/{running}/pause/
researcher  POST        /research/online/{running}/resume/
researcher  POST        /research/online/{running}/end/
researcher  POST        /research/online/{draft}/delete/
researcher  POST        /research/online/{draft}/restore/
researcher  POST        /research/online/{running}/promote/  {"arm": "b"}
researcher  POST        /research/online/{running}/undo-promotion/
researcher  GET         /research/online/{running}/offline/
researcher  POST        /research/online/{running}/offline/evaluate/
researcher  POST        /api/v1/online/report/
researcher  GET         /api/v1/online/model-selection/
researcher  GET,POST    /api/v1/online/experiments/
researcher  GET,PUT,DELETE  /api/v1/online/experiments/{draft}/
researcher  POST        /api/v1/online/experiments/{running}/pause/
researcher  POST        /api/v1/online/experiments/{draft}/restore/
researcher  POST        /api/v1/online/experiments/{running}/promote/  {"arm": "b"}
researcher  GET         /api/v1/online/experiments/{running}/report/
researcher  GET         /api/v1/online/experiments/{running}/export/impressions/
researcher  GET,POST    /api/v1/online/experiments/{running}/questionnaires/
researcher  GET         /api/v1/online/experiments/{running}/answers/

signed-in   GET         /studies/
signed-in   POST        /studies/{running}/agree/
signed-in   POST        /studies/{running}/stay/
signed-in   POST        /studies/{running}/withdraw/
owner       POST        /studies/{ended}/withdraw/
owner       GET,POST    /studies/questionnaires/{questionnaire}/
signed-in   GET         /api/v1/studies/
signed-in   PUT,DELETE  /api/v1/studies/{running}/consent/
owner       POST        /api/v1/questionnaires/{questionnaire}/reply/
researcher  GET         /studies/research/
researcher  GET         /studies/research/{ended}/
researcher  GET         /studies/research/{ended}/answers.csv
researcher  GET,POST    /studies/research/{running}/new/
researcher  GET,POST    /studies/research/questionnaires/{questionnaire}/edit/
researcher  POST        /studies/research/questionnaires/{questionnaire}/delete/
researcher  POST        /studies/research/questionnaires/{questionnaire}/restore/
"""


def objects(people):
    ended = start_experiment(people.researcher, name="Ended", enrolment="consent")
    take_part(ended, people.owner, consent=True)
    questionnaire = writing.save(writing.example(ended, "after"))
    lifecycle.end(ended)
    running = start_experiment(people.researcher, enrolment="consent")
    draft = design.save_design(design.draft(people.researcher), name="Draft", arms=running.arms)
    return {"running": running.pk, "ended": ended.pk, "draft": draft.pk, "questionnaire": questionnaire.pk}
