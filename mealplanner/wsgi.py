import os

from django.core.wsgi import get_wsgi_application

from mealplanner.web.allocator import share_one_heap

share_one_heap()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")
application = get_wsgi_application()
