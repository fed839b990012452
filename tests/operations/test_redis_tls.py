"""Both clients of REDIS_URL, against a Redis whose certificate is for `localhost`, from a private CA."""

from contextlib import suppress

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu.exceptions import OperationalError
from redis import RedisError
from support.certificates import make_certificate
from support.servers import Redis

from mealplanner.celery import app
from mealplanner.settings.redis_url import redis_url
from mealplanner.web import broker

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def server():
    if not Redis.program:
        pytest.skip("redis-server is not on the PATH")
    server = Redis()
    make_certificate(server.folder, "ca", "-addext", "keyUsage=critical,keyCertSign")
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    make_certificate(server.folder, "redis", "-CA", "ca.pem", "-CAkey", "ca.key", *extensions)
    tls = f"--port 0 --tls-port {server.port} --tls-cert-file redis.pem --tls-key-file redis.key"
    server.process.command += [*tls.split(), "--tls-auth-clients", "no"]
    with server:
        yield server


@pytest.fixture
def use_url(server, settings, monkeypatch):
    def use(host, query):
        query = query.format(ca=server.folder / "ca.pem")
        monkeypatch.setenv("REDIS_URL", f"rediss://{host}:{server.port}/0?{query}")
        settings.REDIS_URL = redis_url()

    monkeypatch.setattr(broker, "_down_until", 0.0)
    monkeypatch.setattr(broker, "_fault", "")
    return use


def celery_connects(url):
    with suppress(OperationalError, RedisError), app.connection_for_write(url) as connection:
        return connection.clone().channel().client.ping()
    return False


@pytest.mark.parametrize(
    ("host", "query", "accepted"),
    [
        ("localhost", "", False),
        ("localhost", "ssl_cert_reqs=", False),
        ("localhost", "ssl_check_hostname=false", False),
        ("localhost", "ssl_ca_certs={ca}", True),
        ("localhost", "ssl_ca_certs={ca}&ssl_cert_reqs=CERT_REQUIRED", True),
        ("127.0.0.1", "ssl_ca_certs={ca}", False),
        ("127.0.0.1", "ssl_ca_certs={ca}&ssl_check_hostname=no", True),
        ("127.0.0.1", "ssl_cert_reqs=none", True),
        ("127.0.0.1", "ssl_cert_reqs=CERT_NONE", True),
    ],
)
def test_the_certificate_and_its_name_are_checked_unless_the_url_says_otherwise(
    use_url, settings, host, query, accepted
):
    use_url(host, query)
    assert celery_connects(settings.REDIS_URL) == accepted
    assert bool(broker.ask_redis(lambda redis: redis.ping())) == accepted


def test_a_site_sends_no_task_to_a_redis_that_it_cannot_verify(server, new_site):
    site = new_site(REDIS_URL=f"rediss://localhost:{server.port}/0")
    sent = site.run(
        "shell", "-c", "from mealplanner.operations.tasks import pulse; pulse.delay()", check=False
    )
    assert "certificate verify failed" in sent.stderr


def test_the_status_page_names_the_certificate_as_the_cause(use_url, settings, admin, client_for):
    use_url("localhost", "")
    settings.EMBEDDED_WORKER = False
    assert "certificate verify failed" in client_for(admin).get("/status/").text


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("rediss://localhost/0?ssl_cert_reqs=yes", "required, optional, none, not 'yes'"),
        ("rediss://localhost/0?ssl_check_hostname=never", "true, false, not 'never'"),
        ("rediss://localhost/0?ssl_ca_certs=/absent.pem", "/absent.pem, which cannot be read"),
        ("redis://localhost/0?ssl_cert_reqs=required", "must start with rediss://"),
    ],
)
def test_a_wrong_tls_option_is_named(monkeypatch, url, named):
    monkeypatch.setenv("REDIS_URL", url)
    with pytest.raises(ImproperlyConfigured, match=named):
        redis_url()
