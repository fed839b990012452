import secrets

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def request_key() -> str:
    """For a form that makes something: see `accounts.once`."""
    return format_html('<input type="hidden" name="request_key" value="{}">', secrets.token_hex(16))
