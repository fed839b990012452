from django import template

from evaluation.off_policy.views import section

register = template.Library()
register.simple_tag(section, name="off_policy_section")
