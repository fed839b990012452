from django import template
from django.conf import settings

register = template.Library()


@register.filter
def slot(name: str) -> str:
    """The template that a higher app puts in this place."""
    return settings.TEMPLATE_SLOTS[name]
