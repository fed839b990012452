import logging
import threading

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from mealplanner.accounts.people import password_reset_path, people

logger = logging.getLogger(__name__)


def send_reset_links(address: str) -> None:
    """Sends in the background, so that the time of the answer does not tell who has an account."""
    for user in people().filter(email__iexact=address, is_active=True)[:5]:
        # Never the request's Host header, which its sender chooses.
        context = {"name": user.username, "link": settings.SITE_URL + password_reset_path(user)}
        body = render_to_string("accounts/reset_email.txt", context)
        message = EmailMessage("Reset your Mealplanner password", body, to=[user.email])
        threading.Thread(target=_send, args=[message], name="send-mail").start()


def _send(message: EmailMessage) -> None:
    try:
        message.send()
    except OSError as error:
        logger.error("A password reset could not be emailed: %s", error)
