"""Plans and shopping lists lie above households. Both signals carry `member`, inside the transaction."""

from django.dispatch import Signal

joined = Signal()
left = Signal()
