from django.dispatch import Signal

signed_up = Signal()  # with `request`, once its new user is signed in
