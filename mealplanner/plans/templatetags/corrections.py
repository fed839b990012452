from django import template

from mealplanner.plans.corrections import note_on

register = template.Library()
register.filter("correction_note", note_on)
