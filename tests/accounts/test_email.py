"""Password resets, through a mail server on loopback that asks for a password."""

import re
import runpy
import ssl
from contextlib import ExitStack
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.conf import global_settings
from support.certificates import make_certificate
from support.people import make_user
from support.servers import HANG_GUARD, free_port, wait_for

from mealplanner.settings import services

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")

SITE = "https://meals.example.org"
LOGIN = ("meals@example.org", "p@ss/word:1")
NEW_PASSWORD = "rhubarb fool on monday"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login.decode(), given.password.decode()) == LOGIN, handled=False)


@pytest.fixture
def mail_server(tmp_path, monkeypatch, settings, db):
    """Starts one, and sets the site up for it as the environment variables do. Gives its mailbox."""
    make_certificate(tmp_path, "mail", "-addext", "subjectAltName=IP:127.0.0.1")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "mail.pem", tmp_path / "mail.key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    security = {
        "smtp": {},
        "smtp+tls": {"tls_context": tls, "require_starttls": True},
        "smtps": {"ssl_context": tls},
    }

    def start(scheme, password=LOGIN[1]):
        server = Controller(
            Mailbox(),
            "127.0.0.1",
            free_port(),
            server_hostname="mail.example.org",
            ready_timeout=HANG_GUARD,
            authenticator=check_login,
            auth_required=True,
            auth_require_tls=scheme == "smtp+tls",
            **security[scheme],
        )
        server.start()
        servers.callback(server.stop)
        login = f"{quote(LOGIN[0], safe='')}:{quote(password, safe='')}"
        monkeypatch.setenv("MEALPLANNER_EMAIL_URL", f"{scheme}://{login}@127.0.0.1:{server.port}")
        monkeypatch.setenv("MEALPLANNER_EMAIL_FROM", LOGIN[0])
        monkeypatch.setenv("MEALPLANNER_URL", SITE)
        for name, value in runpy.run_path(services.__file__).items():
            if "EMAIL" in name:
                setattr(settings, name, value)
        settings.SITE_URL, settings.EMAIL_BACKEND = SITE, global_settings.EMAIL_BACKEND
        return server.handler

    with ExitStack() as servers:
        yield start


def ask_for_a_link(client):
    make_user("zoë", email="zoe@example.org")
    assert "on its way" in client.post("/account/forgot-password/", {"email": "Zoe@example.org"}).text


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtps"])
def test_an_emailed_link_resets_the_password_once(mail_server, client, scheme):
    mailbox = mail_server(scheme)
    ask_for_a_link(client)
    (envelope,) = wait_for(lambda: mailbox)
    assert (envelope.mail_from, envelope.rcpt_tos) == (LOGIN[0], ["zoe@example.org"])
    text = message_from_bytes(envelope.content, policy=policy.default).get_content()
    assert '"zoë"' in text

    link = re.search(rf"{SITE}(\S+)", text)[1]
    client.post(client.get(link).url, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert not client.get(link).context["validlink"]
    assert client.post("/account/sign-in/", {"username": "zoë", "password": NEW_PASSWORD}).status_code == 302


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
def test_nothing_is_sent_to_a_server_whose_certificate_is_unknown(
    mail_server, client, scheme, monkeypatch, caplog
):
    mailbox = mail_server(scheme)
    monkeypatch.delenv("SSL_CERT_FILE")
    ask_for_a_link(client)
    wait_for(lambda: mailbox or "could not be emailed" in caplog.text)
    assert "certificate verify failed" in caplog.text
    assert not mailbox


def test_a_refused_password_is_logged_and_not_shown_to_the_visitor(mail_server, client, caplog):
    mailbox = mail_server("smtp+tls", password="wrong")
    ask_for_a_link(client)
    wait_for(lambda: mailbox or "could not be emailed" in caplog.text)
    assert "credentials invalid" in caplog.text
    assert not mailbox
