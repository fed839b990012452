from django.dispatch import Signal

signed_up = Signal()  # with `request`, once its new user is signed in
access_withdrawn = Signal()  # with `user`: every secret that was made for or by them must stop working
deletion_starting = Signal()  # with `user`, before anything is changed: the time to take locks
