"""Plans and shopping lists lie above households. Every signal is sent inside the transaction."""

from django.dispatch import Signal

joined = Signal()  # with `member`
left = Signal()  # with `member`
eaters_changing = Signal()  # with `user_id`, before any change to whom that person's kitchen cooks for
