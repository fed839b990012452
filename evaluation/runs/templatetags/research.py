"""Filters for the research dashboards."""

import json

from django import template
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.safestring import SafeString, mark_safe

from evaluation.chart_svg import on_page
from evaluation.charts import Chart
from evaluation.offline import summary
from evaluation.runs import labels

register = template.Library()
register.filter("figure", summary.figure)
register.filter("span", summary.span)
register.filter("is_baseline", summary.is_baseline)
register.filter("metric_label", labels.metric_label)


@register.filter
def drawn(chart: Chart) -> SafeString:
    return mark_safe(on_page(chart))


@register.filter
def plotly_json(chart: Chart) -> str:
    """For templates written against 0.1.0."""
    return json.dumps(chart.figure(), cls=DjangoJSONEncoder)


@register.filter
def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
