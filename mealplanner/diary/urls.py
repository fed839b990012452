from django.urls import path

from mealplanner.diary.views import barcode, day, gaps, off_plan, report, summary, undo

app_name = "diary"
urlpatterns = [
    path("", day.day_page, name="home"),
    path("summary/", summary.summary_page, name="summary"),
    path("record/", report.report_page, name="report"),
    path("gaps/<slug:measure>/", gaps.gap_page, name="gap"),
    path("undo/<slug:key>/", undo.undo, name="undo"),
    path("entries/<int:pk>/mark/", day.mark, name="mark"),
    path("entries/<int:pk>/amount/", day.resize, name="resize"),
    path("entries/<int:pk>/remove/", day.remove, name="remove"),
    path("entries/<int:pk>/note/", day.put_away_note, name="put_away_note"),
    path("<date:date>/", day.day_page, name="day"),
    path("<date:date>/as-planned/", day.as_planned, name="as_planned"),
    path("<date:date>/note/", day.write_note, name="write_note"),
    path("<date:date>/weight/", day.weigh, name="weigh"),
    path("<date:date>/add/", off_plan.add, {"kind": "food"}, name="add_food"),
    path("<date:date>/add/label/", off_plan.add, {"kind": "label"}, name="add_label"),
    path("<date:date>/add/calories/", off_plan.add, {"kind": "calories"}, name="add_calories"),
    path("<date:date>/add/barcode/", barcode.scan, name="add_barcode"),
    path("<date:date>/plan/barcode/", barcode.scan, {"planned": True}, name="plan_barcode"),
    path("<date:date>/labels/<int:pk>/forget/", off_plan.forget, name="forget"),
]
